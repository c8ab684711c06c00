"""`assay improve`: search for a better prompt on some cases, and measure its gain once on the others."""

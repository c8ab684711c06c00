"""Documents, tables, times and text, as people save and type them."""

"""Where Assay runs: a laptop or AWS, behind one port."""

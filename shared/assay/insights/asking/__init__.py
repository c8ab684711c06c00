"""`assay ask`: questions about a sample of conversations, and the rates of their answers."""

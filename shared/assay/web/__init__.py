"""`assay serve`: the endpoint for conversations, and the app for people."""

"""One function per use case, for the command line, the app and Python. Each returns a model, and none prints."""

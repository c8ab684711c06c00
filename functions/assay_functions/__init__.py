"""One module per Lambda: parse the event, call the library, return."""

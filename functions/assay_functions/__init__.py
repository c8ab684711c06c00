"""The Lambda handlers: parse the event, call the library, return."""

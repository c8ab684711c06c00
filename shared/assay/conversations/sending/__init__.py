"""`Producer`, with which an application sends its conversations."""

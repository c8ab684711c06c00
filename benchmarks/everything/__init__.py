"""The CPU time of every command, route and Python call, on a small input and on one ten times larger."""

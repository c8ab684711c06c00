"""What every state machine shares: runs, tasks that wait and resume, and the parts of a definition."""

"""Yes-or-no questions about a conversation: who answers them, how, and those that a team has saved as metrics."""

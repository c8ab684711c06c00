"""What an experiment is to test: its file, its cohorts, its goals and its size."""

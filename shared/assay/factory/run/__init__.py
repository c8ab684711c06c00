"""A run of the factory as a job: its state machine, its five stages and its estimate."""

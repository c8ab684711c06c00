"""Where outcomes are counted: the warehouse, or a user's table."""

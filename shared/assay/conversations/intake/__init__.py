"""Takes conversations in: selects, redacts, stores and queues them."""

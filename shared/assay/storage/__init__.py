"""Two narrow ports, blobs and items, each with a laptop and an AWS adapter."""

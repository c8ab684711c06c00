"""What a laptop does in place of a queue, a schedule and a bucket's expiry rules."""

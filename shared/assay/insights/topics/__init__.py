"""What people come for: the goals that the judge wrote, grouped into topics."""

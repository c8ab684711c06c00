"""Takes specs through generate, synthesize, execute, judge and promote."""

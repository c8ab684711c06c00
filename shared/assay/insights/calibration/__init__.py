"""Measures the judges: against labels, and on outputs that code has degraded."""

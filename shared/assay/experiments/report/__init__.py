"""An experiment's results, their warnings, and what they recommend."""

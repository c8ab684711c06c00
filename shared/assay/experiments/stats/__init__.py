"""From sums by user to intervals and conclusions. Nothing here does I/O."""

"""Closes the loop: diagnosis, revalidation and calibration."""

"""Assigns users to cohorts, compares the cohorts, and recommends what to ship."""

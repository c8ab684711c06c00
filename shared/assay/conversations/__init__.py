"""Reads, redacts and judges conversations between people and an agent."""

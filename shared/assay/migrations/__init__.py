"""Brings a store to today's format. No other package knows an older one."""

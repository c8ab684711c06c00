"""A model on this computer: downloaded once, converted once, and served by llama.cpp on loopback.

Importing this package needs nothing from the `local` extra.
"""

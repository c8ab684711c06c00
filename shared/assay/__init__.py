"""Assay: is a prompt good enough to ship, and does it stay good in real use?"""

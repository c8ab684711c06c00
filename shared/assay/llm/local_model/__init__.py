"""A model on this computer: downloaded once, converted once, and served by llama.cpp on loopback.

Importing this package needs nothing from the `local` extra.
"""

from assay.llm.local_model.server import LocalServer
from assay.llm.local_model.weights import is_downloaded

__all__ = ["LocalServer", "is_downloaded"]

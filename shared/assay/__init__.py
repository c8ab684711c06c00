"""Assay: is a prompt good enough to ship, and does it stay good in real use?

Exports load on first use, since they sit in an application's request path.
"""

from importlib import import_module

TYPE_CHECKING = False  # Importing typing would be most of this module's cost.

if TYPE_CHECKING:
    from assay.conversations.sending.producer import Producer as Producer
    from assay.core.assignment import assign as assign
    from assay.errors import AssayError as AssayError
    from assay.errors import InputError as InputError
    from assay.experiments.client import ExperimentClient as ExperimentClient
    from assay.prompts import Prompts as Prompts
    from assay.services.comparison import compare as compare

_EXPORTS = {
    "AssayError": "assay.errors",
    "ExperimentClient": "assay.experiments.client",
    "InputError": "assay.errors",
    "Producer": "assay.conversations.sending.producer",
    "Prompts": "assay.prompts",
    "assign": "assay.core.assignment",
    "compare": "assay.services.comparison",
}

if not TYPE_CHECKING:  # A type checker should flag a misspelt name, and a module's __getattr__ would hide it.
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'assay' has no attribute {name!r}")
        globals()[name] = export = getattr(import_module(_EXPORTS[name]), name)
        return export

    def __dir__() -> list[str]:
        return sorted({*globals(), *_EXPORTS})

"""The errors that reach a user as one message and an exit status, never as a traceback."""


class AssayError(Exception):
    """The work could not be finished; the same command resumes it."""

    exit_status = 3


class InputError(AssayError, ValueError):
    """Bad input or settings. The message names the file, the place, the cause and the next step."""

    exit_status = 2


class StorageError(AssayError):
    """The store cannot be read or written: a full disk, a read-only folder, or too many writers."""


class DamagedRecord(StorageError):
    """One stored record cannot be read. Work on many records names it and goes on."""


class Upgrading(AssayError):
    """A deployed store has yet to be brought to this release's format."""


class NotAllowed(InputError):
    """The person's role does not cover it."""


def cause_of(error: Exception) -> str:
    """What may be logged of an error. The message of any but Assay's own may quote a conversation."""
    return str(error) if isinstance(error, AssayError) else getattr(error, "strerror", None) or type(error).__name__

"""How a service says what it is doing, to a caller that cares."""


class Progress:
    """Ignores everything. A front end overrides what it can show."""

    def update(self, done: int, total: int | None, activity: str) -> None:
        """May be called often, and from any thread."""

    def note(self, text: str) -> None:
        """Something that a person should read now, such as a warning."""


SILENT = Progress()

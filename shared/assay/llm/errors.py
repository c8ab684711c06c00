"""What can go wrong with a model call, sorted by what the caller should do about it."""

from assay.errors import AssayError, InputError


class Unusable(AssayError):
    """This request got no usable reply. Go on with the others; never turn it into a score."""


class Overflow(Unusable):
    """The request does not fit the model's context."""


class Rejected(Unusable):
    """The provider refuses this request as invalid. Its `reason` may quote the request."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(f"the provider rejected the request ({reason})")
        self.reason = reason
        self.advice = advice
        """What to do if every request is refused for this reason."""


class OutputLimitRefused(Rejected):
    """`max_tokens` is more than the model allows, or than its context has room for after the prompt."""


class OverRateLimit(OutputLimitRefused):
    """The prompt and `max_tokens` together are more than the account may use in a minute, so waiting cannot help."""


class RetryLater(AssayError):
    """Nothing is wrong with the request: keep the work, and try again after `seconds`."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Unavailable(RetryLater):
    """The provider is overloaded, rate-limiting, hanging or unreachable."""

    def __init__(self, message: str, seconds: float = 0, *, maybe_billed: bool = False) -> None:
        super().__init__(message, seconds)
        self.maybe_billed = maybe_billed


class OutOfTime(RetryLater):
    """The Lambda is near its time limit; another can continue at once."""


class CapReached(RetryLater):
    """The daily cap or the provider's spend limit holds back every request."""


class BudgetSpent(AssayError):
    """The run's `--max-cost` holds back every further request."""


class Misconfigured(InputError):
    """A fault of the settings or the account, such as a wrong key. Every request would fail alike, so stop."""

"""`[conversations.redaction]` in assay.toml."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BaseModel, Field

if TYPE_CHECKING:
    import regex


def _compiled(pattern: str) -> "regex.Pattern[str]":
    """Unlike `re`, this library can give up on a pattern that backtracks without end."""
    import regex

    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None


def _region(code: str) -> str:
    from phonenumbers import SUPPORTED_REGIONS

    if code.upper() not in SUPPORTED_REGIONS:
        raise ValueError("should be a country's two letters, such as US, GB or DE")
    return code.upper()


RegexText = Annotated[str, Field(min_length=1), AfterValidator(lambda pattern: _compiled(pattern).pattern)]


class RedactionSettings(BaseModel, extra="forbid"):
    phone_numbers: bool = Field(default=True, description="Redact phone numbers.")
    phone_region: Annotated[str, AfterValidator(_region)] = Field(
        default="US", description="The country of phone numbers that have no country code."
    )
    patterns: list[RegexText] = Field(
        default=[],
        max_length=100,
        description="Regular expressions to redact too: the first group, or the whole match.",
    )
    keep: list[RegexText] = Field(
        default=[], max_length=100, description="A value that one of these matches whole is not redacted."
    )

    @cached_property
    def compiled_patterns(self) -> list["regex.Pattern[str]"]:
        return list(map(_compiled, self.patterns))

    @cached_property
    def compiled_keep(self) -> list["regex.Pattern[str]"]:
        return list(map(_compiled, self.keep))

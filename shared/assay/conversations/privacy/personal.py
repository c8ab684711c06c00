"""Mail addresses, phone numbers, and numbers whose checksum says what they are."""

import re
from collections.abc import Iterator
from importlib import import_module

from assay.conversations.privacy.spans import WORD_START, Sensitive

_DOMAIN = re.compile(r"@(?:[^\W_][\w-]{0,62}\.){1,8}(?P<top>[^\W\d_][A-Za-z]{1,23})(?![A-Za-z0-9])")
_MAILBOX_BACKWARDS = re.compile(r"[\w.%+'-]{1,64}")
_NOT_A_DOMAIN = re.compile(r"@(?:\dx|self|cls|this|np|torch)\.")
"""The scale of an image, or the right side of a matrix product."""
_LONG_ENDINGS = ("agency", "cloud", "company", "digital", "email", "example", "online", "store", "studio")

# Not part of a longer number, a decimal fraction, a UUID or a word.
_START = rf"{WORD_START}(?<!\d[.-])(?<![a-f]-)"
_END = r"(?![A-Za-z0-9_]|[.-]\d)"
_MANY_DIGITS = re.compile(r"\d(?:[ .-]?\d){7}")
_NUMBERS = [
    (kind, module, re.compile(f"{_START}(?:{pattern}){_END}", re.ASCII))
    for kind, module, pattern in (
        # Only the prefixes and lengths that card networks use, since one number in ten passes Luhn's check.
        ("CARD", "luhn", r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6[0245]\d\d)(?P<gap>[ -]?)\d{4}(?:(?P=gap)\d{4}){2}"),
        ("CARD", "luhn", r"3[47]\d\d(?P<gap>[ -]?)\d{6}(?P=gap)\d{5}|3[068]\d\d[ -]?\d{6}[ -]?\d{4}"),
        ("ID", "us.ssn", r"\d{3}-\d\d-\d{4}"),
        ("ID", "br.cpf", r"\d{3}\.\d{3}\.\d{3}-\d\d"),
        ("ID", "cn.ric", r"[1-8]\d{5}(?:19|20)\d{9}[\dX]"),
    )
]
_NAMED_SSN = re.compile(r"(?i)(?:ssn|social security)[^\d\n]{1,20}(\d{3} ?\d\d ?\d{4})(?!\d)")
_IBAN = re.compile(
    rf"{WORD_START}[A-Za-z]{{2}}\d\d(?: ?[A-Za-z0-9]{{4}}){{2,7}}(?: ?[A-Za-z0-9]{{1,3}})?(?![A-Za-z0-9])"
)
_PHONE = re.compile(rf"{_START}[+(]{{0,2}}\d(?:[ ./()-]{{0,2}}\d){{6,16}}{_END}")
_DATE = re.compile(r"(?:19|20)\d\d[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](?:19|20)\d\d(?!\d)")


def addresses(text: str) -> Iterator[Sensitive]:
    for domain in _DOMAIN.finditer(text) if "@" in text else ():
        at = domain.start()
        mailbox = _MAILBOX_BACKWARDS.match(text[max(at - 64, 0) : at][::-1])
        name = mailbox[0][::-1].lstrip("'.") if mailbox else ""
        # Chinese and Japanese put no space before an address, so a Latin mailbox ends where they begin.
        name = re.split("[\u2e80-\uffff]", name)[-1] or name
        if text[at - len(name) - 1 : at - len(name)] == "\\" and name.startswith(("n", "r", "t")):
            name = name[1:]
        is_call = text.startswith(("(", "_"), domain.end()) and len(name) <= 2
        is_product = len(name) <= 2 and len(domain["top"]) > 4 and domain["top"] not in _LONG_ENDINGS
        if name and name != "git" and not (_NOT_A_DOMAIN.match(text, at) or is_call or is_product):
            yield Sensitive(at - len(name), domain.end(), "EMAIL")


def checked_numbers(text: str, lowered: str) -> Iterator[Sensitive]:
    text = text.replace("\u00a0", " ").replace("\u202f", " ")  # As in a number that was copied from a page.
    for start, end in _around_digits(text):
        for kind, module, pattern in _NUMBERS:
            for match in pattern.finditer(text, start, end):
                if _is_valid(module, re.sub("[ .-]", "", match[0])):
                    yield Sensitive(*match.span(), kind)
        for match in _IBAN.finditer(text, start, end):
            yield from _iban(match)
    if "ssn" in lowered or "social security" in lowered:
        yield from (
            Sensitive(*match.span(1), "ID") for match in _NAMED_SSN.finditer(text) if _is_valid("us.ssn", match[1])
        )


def phone_numbers(text: str, region: str) -> Iterator[Sensitive]:
    """Without a country code, a number must be valid in `region`."""
    import phonenumbers

    for match in _PHONE.finditer(text):
        if not _DATE.match(match[0]):
            leniency = phonenumbers.Leniency.POSSIBLE if "+" in match[0] else phonenumbers.Leniency.VALID
            for found in phonenumbers.PhoneNumberMatcher(match[0], region, leniency):
                yield Sensitive(match.start() + found.start, match.start() + found.end, "PHONE")


def _around_digits(text: str) -> Iterator[tuple[int, int]]:
    """The few stretches that are worth searching. None ends inside a number that begins in it."""
    start = end = 0
    for match in _MANY_DIGITS.finditer(text):
        if match.start() - 40 > end:
            yield start, end
            start = match.start() - 40
        end = match.end() + 48
    if end:
        yield start, end


def _iban(match: re.Match[str]) -> Iterator[Sensitive]:
    """The pattern may have taken in the short words that follow."""
    from stdnum import iban

    groups = match[0].split(" ")
    for count in range(len(groups), 0, -1):
        if iban.is_valid(number := " ".join(groups[:count]), check_country=False):
            yield Sensitive(match.start(), match.start() + len(number), "IBAN")
            return


def _is_valid(module: str, number: str) -> bool:
    return bool(import_module(f"stdnum.{module}").is_valid(number.replace(" ", "")))

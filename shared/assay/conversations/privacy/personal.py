"""Mail addresses, phone numbers, and numbers whose checksum says what they are."""

import re
from collections.abc import Iterator
from importlib import import_module

from assay.conversations.privacy.spans import WORD_START, Sensitive

AT_SIGN = re.compile("@|%40|%2540")
"""As it is typed, and as it is escaped in a URL once or twice."""
_DOMAIN = re.compile(
    rf"(?:{AT_SIGN.pattern})(?:[^\W_][\w-]{{0,62}}\.){{1,8}}(?P<top>[^\W\d_][A-Za-z]{{1,23}})(?![A-Za-z0-9])"
)
_MAILBOX_BACKWARDS = re.compile(r"[\w.%+'-]{1,64}")
_NOT_A_DOMAIN = re.compile(r"@(?:\dx|self|cls|this|np|torch)\.")
"""The scale of an image, or the right side of a matrix product."""
_LONG_ENDINGS = ("agency", "cloud", "company", "digital", "email", "example", "online", "store", "studio")

# Not part of a longer number, a decimal fraction, a UUID or a word.
_START = rf"{WORD_START}(?<!\d[.-])(?<![a-f]-)"
_END = r"(?![A-Za-z0-9_]|[.-]\d)"
_MANY_DIGITS = re.compile(r"\d(?:(?:[\s./()-]{1,3}+|\\n)?\d){6}")
_LINE_BREAK = r"[ -]?(?:\r?\n|(?:\\r)?\\n) {0,2}"
_GAP = rf"(?:{_LINE_BREAK}|[ .-])?"
_CARD = re.compile(
    # Only the prefixes and lengths that card networks use, since one number in ten passes Luhn's check.
    rf"""{_START}(?=(?P<number>
        (?:4\d{{3}}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6[0245]\d\d)(?:{_GAP}\d{{4}}){{3}}
      | 3[47]\d\d{_GAP}\d{{6}}{_GAP}\d{{5}}
      | 3[068]\d\d{_GAP}\d{{6}}{_GAP}\d{{4}}
    )(?:
        (?:[ ,|/-]{{1,3}}\d\d/(?:20)?\d\d[ ,|/-]{{1,3}}|[ ]?[|/-][ ]?|[ ](?=\d{{3}}(?!\d)))  # An expiry may come first
        (?P<code>\d{{3,4}})
    )?{_END})""",
    re.ASCII | re.VERBOSE,
)
_IDS = {
    "us.ssn": re.compile(rf"{_START}\d{{3}}-\d\d-\d{{4}}{_END}", re.ASCII),
    "br.cpf": re.compile(rf"{_START}\d{{3}}\.\d{{3}}\.\d{{3}}-\d\d{_END}", re.ASCII),
    "cn.ric": re.compile(rf"{_START}[1-8]\d{{5}}(?:19|20)\d{{9}}[\dX]{_END}", re.ASCII),
}
"""By the module of `stdnum` that checks them."""
_NAMED_SSN = re.compile(r"(?i)(?:ssn|social security)[^\d\n]{1,20}(\d{3} ?\d\d ?\d{4})(?!\d)")
_IBAN = re.compile(
    rf"{WORD_START}[A-Za-z]{{2}}\d\d(?: ?[A-Za-z0-9]{{4}}){{2,7}}(?: ?[A-Za-z0-9]{{1,3}})?(?![A-Za-z0-9])"
)
_PHONE = re.compile(rf"{_START}[+(]{{0,2}}\d(?:[ ./()-]{{0,2}}\d){{6,16}}{_END}")
_SAYS_PHONE = re.compile(
    r"(?:(?<![a-z])(?:tel|cell|mobile|fax|whatsapp|sms)|(?<!smart)(?<!head)(?<!ear)(?<!micro)(?<!\bi)phone|telefon)"
    r"(?:[ _]?(?:number|no))?(?: is)?[\W_]{0,6}$"
    r"|\b(?:(?:call|text|ring|reach|contact) (?:me|us)(?: back)?(?: at| on)?|my number(?: is)?)\W{1,3}$"
)
_SAYS_OTHER_NUMBER = re.compile(
    r"(?<![a-z])(?:order|invoice|tracking|ticket|booking|reference|ref|case|account|serial|item|sku|isbn|id)"
    r"(?:[ _]?(?:number|no|id))?(?: is)?[\W_]{0,6}$|#$"
)
_CONTEXT_CHARS = 32
_DATE = re.compile(r"(?:19|20)\d\d[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](?:19|20)\d\d(?!\d)")


def addresses(text: str) -> Iterator[Sensitive]:
    for domain in _DOMAIN.finditer(text) if "@" in text or "%40" in text or "%2540" in text else ():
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


def personal_numbers(text: str, lowered: str, phone_region: str | None) -> Iterator[Sensitive]:
    """Without a region, phone numbers stay."""
    text = text.replace("\u00a0", " ").replace("\u202f", " ")  # As in a number that was copied from a page.
    for start, end in _around_digits(text):
        for match in _CARD.finditer(text, start, end):
            yield from _card(match)
        for match in _PHONE.finditer(text, start, end) if phone_region else ():
            yield from _phone(match, lowered[max(match.start() - _CONTEXT_CHARS, 0) : match.start()], phone_region)
        for module, pattern in _IDS.items():
            for match in pattern.finditer(text, start, end):
                if _is_valid(module, re.sub("[ .-]", "", match[0])):
                    yield Sensitive(*match.span(), "ID")
        for match in _IBAN.finditer(text, start, end):
            yield from _iban(match)
    if "ssn" in lowered or "social security" in lowered:
        named = _NAMED_SSN.finditer(text)
        yield from (Sensitive(*match.span(1), "ID") for match in named if _is_valid("us.ssn", match[1]))


def is_named_phone(name: str, value: str) -> bool:
    return bool(_PHONE.fullmatch(value) and _SAYS_PHONE.search(name[-_CONTEXT_CHARS:].lower()))


def _card(match: re.Match[str]) -> Iterator[Sensitive]:
    gaps = set(re.findall(r"\D", re.sub(_LINE_BREAK, "", match["number"])))
    if len(gaps) <= 1 and _is_valid("luhn", re.sub(r"\D", "", match["number"])):
        yield Sensitive(*match.span("number"), "CARD")
        if match["code"]:
            yield Sensitive(*match.span("code"))


def _phone(match: re.Match[str], before: str, region: str | None) -> Iterator[Sensitive]:
    """Many order numbers are valid phone numbers too, so it takes the words before one, or the way it is written."""
    number = match[0]
    if _DATE.match(number) or _SAYS_OTHER_NUMBER.search(before):
        return
    if _SAYS_PHONE.search(before):
        yield Sensitive(*match.span(), "PHONE")
    elif not re.fullmatch(r"\(*(?:\d+|\+?\d+\.\d+)", number):
        from phonenumbers import Leniency, PhoneNumberMatcher

        for found in PhoneNumberMatcher(number, region, Leniency.VALID if "+" in number else Leniency.STRICT_GROUPING):
            if not found.raw_string.isdigit():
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

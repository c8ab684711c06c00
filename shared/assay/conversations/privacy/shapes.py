"""Secrets that their own shape gives away, or the syntax around them."""

import re
from collections.abc import Iterator

from assay.conversations.privacy.spans import WORD_START, Sensitive, occurrences, stands_for_a_value

_QUOTE = r"""\\?["']?"""
_ARGUMENT = rf"""{_QUOTE}([^\s"'\\-][^\s"'\\]{{3,}})"""
_MIXED = r"(?=[\w%]{0,64}\d)(?=[\w%]{0,64}[a-z])(?=[\w%]{0,64}[A-Z])[A-Za-z0-9%]{24,}+(?![\w./(-])"
_USER_AND_PASSWORD = (
    r"""(?:[ ](?:is|are|with|as|details|info))?:?[ ]["'`]?[\w.@+-]{1,64}["'`]?[ ]?/[ ]?["'`]?"""
    # Unlike the next part of a path or of a list, a password has a digit or a symbol among its letters.
    r"""(?!(?i:oauth|saml|base64|sha\d))"""
    r"""((?=[^\s/]{0,64}[^\W\d_])(?=[^\s/]{0,64}(?:\d|[!#$%*^&][^\s]))[^\s/"'`\\(){}<>\[\],;.]{6,64}+)(?![/({<\[]|\.\w)"""
)

# By anchor in lower case. The group is the secret; without one, the whole match is.
_RULES = {
    anchor: re.compile(pattern)
    for anchor, pattern in {
        "sk-": WORD_START + r"sk-(?:(?:ant|proj)-[\w-]{16,}|(?=[\w-]{0,64}[0-9A-Z])[\w-]{20,})",
        "k_live_": r"(?<=[sr])k_live_(\w{16,})",
        "k_test_": r"(?<=[sr])k_test_(\w{16,})",
        "whsec_": r"whsec_[A-Za-z0-9+/=]{24,}",
        "akia": WORD_START + r"AKIA[A-Z0-9]{16}",
        "asia": WORD_START + r"ASIA[A-Z0-9]{16}",
        "aiza": WORD_START + r"AIza[\w-]{35}",
        "ya29.": WORD_START + r"ya29\.[\w.-]{30,}",
        "gh": WORD_START + r"gh[pousr]_[A-Za-z0-9]{20,}",
        "github_pat_": r"github_pat_\w{22,}",
        "glpat-": r"glpat-[\w-]{20,}",
        "gsk_": WORD_START + r"gsk_[A-Za-z0-9]{40,}",
        "xox": WORD_START + r"xox[abeprs]-[\w-]{10,}",
        "hf_": WORD_START + r"hf_[A-Za-z0-9]{30,}",
        "npm_": WORD_START + r"npm_[A-Za-z0-9]{30,}",
        "pypi-": r"pypi-AgE[\w-]{50,}",
        "xai-": WORD_START + r"xai-[A-Za-z0-9]{40,}",
        "lsv2_": r"lsv2_(?:pt|sk)_\w{32,}",
        "gocspx-": r"GOCSPX-[\w-]{24,}",
        "shpat_": r"shpat_[0-9a-f]{32}",
        "/api/webhooks/": r"/api/webhooks/\d{10,24}/([\w-]{50,})",
        "sg.": WORD_START + r"SG\.[\w-]{22}\.[\w-]{43}",
        "eyj": r"(?:(?<![\w-])|(?<=\\[nrt]))eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",
        "hooks.slack.com/": r"hooks\.slack\.com/services/([\w/]{20,})",
        "-----begin": r"-----BEGIN[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----)){0,12000}+-----END[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"|(?:(?:\s|\\[nr]){0,64}+[\w+/=]{16,})+)",
        "://": r"://[^\s/:@\"]{0,128}+:([^\s/\"]{1,256})@",
        "bearer ": r"(?i)bearer {1,8}((?=[\w.~+/-]{0,64}\d|[\w.~+/-]{24})[\w.~+/-]{12,}=*)",
        "basic ": r"(?:(?<=: )|(?<=[\"']))(?i:basic) (?=.[a-z]{0,64}[A-Z0-9+/=])([A-Za-z0-9+/]{12,}=*)",
        "authorization": rf"(?i)authorization{_QUOTE}(?::|\] ?=) ?{_QUOTE}(?:token |apikey )?"
        r"((?=[\w.+/-]{0,64}\d)[\w.+/-]{16,}=*)",
        "curl ": rf"curl (?:[^\n]|(?<=\\)\n){{0,400}}?(?<= )(?:-u ?|--user[ =]){_QUOTE}[^\s:]{{1,128}}+:([^\s\"'\\]+)",
        "mysql": r"mysql\w{0,8} [^\n]{0,200}?(?<= )-p'?([^\s\"'\\]{4,})",
        "login -": rf"login (?:[^\n;&|]{{0,200}}? )??-p {_ARGUMENT}",
        **{
            word: rf"{WORD_START}(?i:{word}s?){_USER_AND_PASSWORD}"
            for word in ("login", "log in", "logon", "sign in", "credential", "creds")
        },
        "sqlcmd ": rf"sqlcmd (?:[^\n;&|]{{0,200}}? )??-P ?{_ARGUMENT}",
        "redis-cli ": rf"redis-cli (?:[^\n;&|]{{0,200}}? )??-a {_ARGUMENT}",
        "requirepass ": rf"requirepass {_ARGUMENT}",
        "auth=(": r"""auth=\([^,()\n]{1,64}, ?\\?["']([^\s"'\\]{5,})""",
        "key": rf"(?<![Pp]ublic)(?<![Pp]ublic_)(?<![Pp]ub)[Kk]ey{_QUOTE} ?[:=] ?{_QUOTE}({_MIXED})",
        "sig=": rf"(?<=[?&])sig=({_MIXED})",
        "cv": WORD_START + rf"(?i:cv[vc]2?){_QUOTE}(?: is|:| ?=)? ?{_QUOTE}(\d{{3,4}})(?!\w)",
        "pin": rf"(?:{WORD_START}(?i:pin)|(?<=[a-z])Pin)(?i:[ _-]?(?:code|number))?{_QUOTE}(?: is:?|:| ?=)? ?{_QUOTE}"
        r"(\d{4,8})(?![\w-]|\.\d)",
        "sshpass ": rf"sshpass -p ?{_QUOTE}([^\s\"'\\]+)",
        "identified by ": r"(?i)identified by '([^'\n]{1,256})'",
    }.items()
}
_COOKIES = re.compile(rf"(?i)cookie{_QUOTE}[: ] ?{_QUOTE}(?=[\w.-]{{1,64}}=)")
_COOKIE = re.compile(r"(?P<name>[\w.-]{1,64})(?:=(?P<value>[^\s;\"'\\]*+))?(?P<more>; ?)?")
_COOKIE_ATTRIBUTES = {"path", "domain", "expires", "max-age", "samesite"}
_SESSION_COOKIE = re.compile(r"(?i)sess|sid|auth|token|jwt|csrf|xsrf")
_SHORTEST_OTHER_COOKIE = 16


def secrets_by_shape(text: str, lowered: str) -> Iterator[Sensitive]:
    for anchor in [anchor for anchor in _RULES if anchor in lowered]:
        done = 0
        for at in occurrences(lowered, anchor):
            if at >= done and (match := _RULES[anchor].match(text, at)):
                done = match.end()
                if not stands_for_a_value(match[match.lastindex or 0]):
                    yield Sensitive(*match.span(match.lastindex or 0))
    yield from _cookies(text, lowered)


def _cookies(text: str, lowered: str) -> Iterator[Sensitive]:
    done = 0
    for at in occurrences(lowered, "cookie"):
        header = _COOKIES.match(text, at) if at >= done else None
        cookie = header and _COOKIE.match(text, header.end())
        while cookie:
            name, value, done = cookie["name"], cookie["value"] or "", cookie.end()
            shortest = 4 if _SESSION_COOKIE.search(name) else _SHORTEST_OTHER_COOKIE
            if len(value) >= shortest and name.lower() not in _COOKIE_ATTRIBUTES and not stands_for_a_value(value):
                yield Sensitive(*cookie.span("value"))
            cookie = _COOKIE.match(text, done) if cookie["more"] else None

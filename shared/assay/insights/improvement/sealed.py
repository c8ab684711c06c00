"""The sealed set, and the store's memory of which cases have been used.

A case that a search has read, or on which a finalist was measured, is never sealed again. It is known by what it asks
and by its user, so its place, its name, its checks, the prompt, the model and the seed make no difference.

New cases allow another measurement, but the nth one of a prompt or a set of cases may claim a false gain only
5% / (n * (n + 1)) of the time. However many there are, that adds up to less than 5%.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.factory.authoring.guards import asked, plain
from assay.files.text import plural
from assay.records import Record, digest
from assay.storage.ports import Items, Partition, contended, tries
from assay.storage.users import EXPORTED

FEWEST_SEALED = 15
"""Users or groups. With fewer, the paired test misses even a gain of 40 points."""
_FEWEST_SEARCHED = 5
_MOST_CASES = 200
"""On each side. The rest stay unused, for a later run."""
_MOST_OF_A_GROUP = 10
_DISTINCTIVE = 12
_MOST_TEXTS = 5


class Use(Record):
    """One entry of a log that only grows. It holds short hashes, and no words."""

    keys: set[str]
    study: str | None = None
    """Set when a sealed set was opened: the prompt, cases and options that it was opened for."""
    related: set[str] = set()
    """Names for the prompt, and the keys of the cases that were searched."""
    look: int = 0
    """Which measurement of this prompt or these cases it was, from 1."""


_USES = Partition("insights/used-cases", Use)


@dataclass(frozen=True)
class Split:
    search: list[int]
    sealed: list[int]
    groups: dict[int, str]
    """By case. Those of one user or group, and those that ask the same, have one name."""


class CaseMemory:
    def __init__(self, items: Items, cases: Sequence[Case], names: Iterable[str]) -> None:
        """`names` are the prompt's, by which its earlier measurements are found even on wholly other cases."""
        self._items = items
        self._cases = cases
        self._keys = _keys(cases)
        self._names = {_short("prompt", name) for name in names}

    def opened_for(self, study: str) -> Use | None:
        return next((use for use in self._log() if use.study == study), None)

    def split(self, study: str) -> Split:
        """It stores nothing. A study that is resumed gets the same sealed set."""
        log, opened = self._log(), self.opened_for(study)
        used = {key for use in log for key in use.keys}
        groups = _groups(self._cases, self._keys)
        fresh = [name for name, cases in groups.items() if used.isdisjoint(self._keys_of(cases))]
        groups = {name: cases[:_MOST_OF_A_GROUP] for name, cases in groups.items()}
        if opened:
            sealed = [name for name, cases in groups.items() if not opened.keys.isdisjoint(self._keys_of(cases))]
        else:
            sealed = _up_to_the_most(fresh[: (len(groups) + 1) // 2], groups)
            if len(sealed) < FEWEST_SEALED or len(groups) - len(sealed) < _FEWEST_SEARCHED:
                raise InputError(_too_few(len(groups), len(fresh), logged=any(each.source for each in self._cases)))
        unused, others = set(fresh), groups.keys() - set(sealed)
        searched = _up_to_the_most(sorted(others, key=lambda name: (name in unused, name)), groups)
        return Split(
            search=[case for name in sorted(searched) for case in groups[name]],
            sealed=[case for name in sealed for case in groups[name]],
            groups={case: name for name, cases in groups.items() for case in cases},
        )

    def note_search(self, split: Split) -> None:
        """Before the author reads any of its cases."""
        keys = self._keys_of(split.search)
        for _ in tries():
            log = self._log()
            if not keys.difference(*(use.keys for use in log)) or self._append(log, Use(keys=keys)):
                return
        raise contended("the record of used cases")

    def open(self, split: Split, study: str) -> int:
        """Before anything runs on the sealed set. Returns which look it is. Of two runs at once, one is refused."""
        keys, everything = self._keys_of(split.sealed), self._names.union(*self._keys)
        for _ in tries():
            log = self._log()
            if earlier := next((use for use in log if use.study == study), None):
                return earlier.look
            if any(keys & use.keys for use in log):
                raise InputError("another run used the sealed cases during this search, so they can show no gain")
            look = 1 + sum(bool(everything & (use.keys | use.related)) for use in log if use.study)
            related = self._names | self._keys_of(split.search)
            if self._append(log, Use(keys=keys, study=study, related=related, look=look)):
                return look
        raise contended("the record of used cases")

    def _keys_of(self, cases: Iterable[int]) -> set[str]:
        return {key for case in cases for key in self._keys[case]}

    def _log(self) -> list[Use]:
        return list(_USES.all(self._items))

    def _append(self, log: list[Use], use: Use) -> bool:
        return _USES.add(self._items, f"{len(log):08d}", use)


def _keys(cases: Sequence[Case]) -> list[set[str]]:
    """All that a case asks; each text that it alone has, which survives a new column; and its source and user."""
    texts = [sorted(plain(text) or text for text in _asked(case)) for case in cases]
    counts = Counter(text for own in {tuple(each) for each in texts} for text in set(own))
    found = []
    for case, own in zip(cases, texts, strict=True):
        distinctive = [text for text in own if counts[text] == 1 and len(text) >= _DISTINCTIVE]
        keys = {_short(*own), *map(_short, sorted(distinctive, key=len)[-_MOST_TEXTS:])}
        if case.source:
            keys.add(_short("source", case.source))
        if case.folder and case.folder != EXPORTED:
            keys.add(_short("user", case.folder.partition("/cases/")[0]))
        found.append(keys)
    return found


def _asked(case: Case) -> list[str]:
    """Many people open with the same word, so one who is played is also told by the rest of their part.

    For a logged one that is the conversation: a model writes the part, and an estimate has yet to ask it.
    """
    if case.user is None or case.user.script:
        return asked(case)
    return [*asked(case), *([case.source] if case.source else [case.user.goal, *case.user.knows])]


def _groups(cases: Sequence[Case], keys: list[set[str]]) -> dict[str, list[int]]:
    """Cases that share a key or a `group`, directly or through others. Names and order come from the keys alone."""
    links = [own | ({f"group {case.group}"} if case.group else set()) for case, own in zip(cases, keys, strict=True)]
    having = defaultdict(list)
    for number, own in enumerate(links):
        for link in own:
            having[link].append(number)
    groups, left = {}, set(range(len(cases)))
    while left:
        members = [left.pop()]
        for member in members:
            joined = left.intersection(other for link in links[member] for other in having.pop(link, []))
            left -= joined
            members += joined
        members.sort(key=lambda case: (sorted(keys[case]), cases[case].fingerprint()))
        # Hashed again, or groups with many keys would sort first.
        groups[digest(min(keys[members[0]]))] = members
    return dict(sorted(groups.items()))


def _up_to_the_most(names: list[str], groups: dict[str, list[int]]) -> list[str]:
    count = 0
    return [name for name in names if (count := count + len(groups[name])) <= _MOST_CASES]


def _too_few(groups: int, fresh: int, *, logged: bool) -> str:
    needed, counting = 2 * FEWEST_SEALED, "counting as one those of one user or group, and those that ask the same"
    if fresh == groups or (groups < needed and fresh >= FEWEST_SEALED):
        return (
            f"too few cases to show a gain, so nothing was bought. There are {plural(groups, 'independent case')}, "
            f"{counting}, and it takes {needed}. With 200, a gain of 20 points shows"
            + (". To take more from the logs, give --cases 200" if logged else "")
        )
    return (
        f"an earlier run has used these cases, and a second look at them could show a gain by luck, so nothing was "
        f"bought. {fresh:,} of {groups:,} are unused, {counting}. "
        f"Add at least {max(FEWEST_SEALED - fresh, needed - groups)} new ones; the used ones still serve the search"
        + (". To take a registered prompt's cases from newer logs, give --since, as in --since 7d" if logged else "")
    )


def _short(*parts: str) -> str:
    return digest(*parts)[:12]

"""What redaction misses, what it damages, and how fast it is.

    python -m benchmarks.redaction [FOLDER ...] [--logs FILE ...] [--show]

Misses: made-up secrets of several kinds, put into each form that the tests list. Damage: the lines of source that it
changes, by default in Python's standard library without its tests. A mail address there is a real one, and is counted
apart; every other change is counted as damage, though a few are sample passwords. With --logs, it also counts
the messages of those files that change, by the kind of placeholder.
"""

import argparse
import random
import string
import sysconfig
import time
from collections import Counter
from pathlib import Path

from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import Parsed
from assay.conversations.logs.reading import read_file
from assay.conversations.privacy.redaction import Redactor
from assay.conversations.privacy.spans import PLACEHOLDER
from assay.settings.redaction import RedactionSettings
from tests.support.secrets import FORMS

SOURCE = {".py", ".js", ".ts", ".go", ".rs", ".java", ".rb", ".c", ".h", ".sh"}
SKIPPED = {"test", "tests", "site-packages", "__pycache__"}
redact = Redactor(RedactionSettings()).text


def misses():
    chance = random.Random(0)
    kinds = {
        "32 letters and digits": lambda: "".join(chance.choices(string.ascii_letters + string.digits, k=32)),
        "a word and a number": lambda: chance.choice(["Winter", "hunter", "tiger"]) + str(chance.randrange(10, 9999)),
        "12 characters with symbols": lambda: "".join(
            chance.choices(string.ascii_letters + string.digits + "!#%*", k=12)
        ),
        "a plain word": lambda: chance.choice(["swordfish", "Marmalade", "opensesame"]),
    }
    for kind, draw in kinds.items():
        drawn = [(form, draw()) for form in FORMS for _ in range(50)]
        missed = sum(secret in redact(form.replace("SECRET_VALUE", secret)) for form, secret in drawn)
        print(f"Missed {missed:,} of {len(drawn):,} ({missed / len(drawn):.1%}): {kind}")


def damage(folders, show):
    lines, size, seconds, changed = 0, 0, 0.0, Counter()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.suffix not in SOURCE or not path.is_file() or SKIPPED & set(path.relative_to(folder).parts):
                continue
            text, started = path.read_text(errors="replace"), time.process_time()
            result = redact(text)
            lines, size, seconds = lines + text.count("\n"), size + len(text), seconds + time.process_time() - started
            for line in set(result.splitlines()) - set(text.splitlines()) if result is not text else ():
                kinds = {each["kind"] for each in PLACEHOLDER.finditer(line)}
                changed["addresses" if kinds == {"EMAIL"} else "other"] += 1
                if show and kinds != {"EMAIL"}:
                    print(f"{path.name}: {line.strip()[:160]}")
    print(f"Of {lines:,} lines, {changed['other']:,} changed, and {changed['addresses']:,} lost a mail address")
    print(f"{size / seconds / 1e6:.0f} MB a CPU second")


def damage_to_logs(paths, fields, show):
    redactor, messages, changed = Redactor(RedactionSettings()), 0, Counter()
    for path in paths:
        for _, raw in (each for each in read_file(path, FieldMapping(fields=fields)) if isinstance(each, Parsed)):
            for before, after in zip(raw.messages, redactor.conversation(raw).messages, strict=True):
                messages += 1
                kinds = {each["kind"] for each in PLACEHOLDER.finditer(after.model_dump_json()) if after != before}
                changed.update(kinds)
                if show and kinds - {"EMAIL"}:
                    text = after.model_dump_json()
                    print(
                        *(text[max(each.start() - 60, 0) : each.end()] for each in PLACEHOLDER.finditer(text)), sep="\n"
                    )
    print(f"Of {messages:,} messages, so many gained each placeholder: {dict(changed)}")


def worst_cases():
    for unit in (
        "pwd",
        "password=",
        "token=a(",
        "a@b.",
        "4111 ",
        "415-555-0132, ",
        "my password is ",
        "curl ",
        "login -",
        "password for a ",
        "Cookie: a=",
        "eyJ",
        "-----BEGIN PRIVATE KEY-----",
    ):
        seconds = []
        for size in (200_000, 400_000):
            started = time.process_time()
            redact("password=" + unit * (size // len(unit)) + "1" if unit == "pwd" else unit * (size // len(unit)))
            seconds.append(time.process_time() - started)
        print(f"{unit!r} repeated: {seconds[0]:.2f} s for 200 KB, {seconds[1]:.2f} s for 400 KB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[Path(sysconfig.get_path("stdlib"))])
    parser.add_argument("--logs", nargs="+", type=Path, default=[], metavar="FILE")
    parser.add_argument("--field", action="append", default=[], metavar="NAME=PATH", help="As for ingest.")
    parser.add_argument("--show", action="store_true", help="Print the changed lines.")
    options = parser.parse_args()
    misses()
    damage(options.folders, options.show)
    if options.logs:
        damage_to_logs(options.logs, dict(each.split("=", 1) for each in options.field), options.show)
    worst_cases()

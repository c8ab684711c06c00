"""The manual's commands run, its links lead somewhere, and its reference is complete."""

import os
import re
import shlex
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.support import reference
from tests.support.everything import play_everything
from tests.support.loop import play_loop

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=\"([^\"]+)\")?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def commands_in(text):
    lines = (shlex.split(line, comments=True) for line in text.replace("\\\n", " ").splitlines())
    return [words for words in lines if words]


@pytest.mark.parametrize("page", [page for page in PAGES if "```sh\n" in page.read_text()], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, assay, model):
    play = play_loop if page.name == "tutorial.md" else play_everything
    play(model)
    printed = ""
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text)
        elif language == "sh":
            printed = wording("".join(run(words, assay) for words in commands_in(text)))
        elif language == "text" and play is play_loop:
            assert not [line for line in text.splitlines() if wording(line) not in printed], printed


def wording(text):
    """Without its layout and its figures, which depend on a random split of the users."""
    return re.sub(r"\d+", "0", " ".join(text.split()))


def run(words, assay):
    """As much of a shell as the manual uses: variables before the command, and `>` after it."""
    start, target = words.index("assay"), words[-1] if words[-2] == ">" else None
    with patch.dict(os.environ, (word.split("=", 1) for word in words[:start])):
        ran = assay(*words[start + 1 : -2 if target else None])
    assert ran.status == 0, f"{shlex.join(words)}\n{ran.out}{ran.err}"
    if target:
        Path(target).write_text(ran.out)
    return ran.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_cannot_run_here_name_real_commands_and_options(page):
    known = reference.commands()
    blocks = [text for language, _, text in BLOCK.findall(page.read_text()) if language == "console"]
    for line in re.findall(r"(?m)^(?:\$ )?assay (.*)", "".join(blocks).replace("\\\n", " ")):
        words = re.sub(r"--env \S+|[|>#].*", "", line).split()
        command = known.get(tuple(words[:2])) or known[tuple(words[:1])]
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_reference_has_every_command_and_setting():
    for page, text in reference.pages():
        assert page.read_text() == text, "run: make reference"

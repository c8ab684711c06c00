import json
from pathlib import Path

import pytest

from assay.errors import InputError
from assay.factory.specs.catalog import parse_catalog, read_catalog
from assay.files.documents import to_yaml

TOOL = {"name": "look", "parameters": {"type": "object", "properties": {"at": {"default": "file:///tmp"}}}}


def write(files=(), **fields):
    spec = {"id": "air/agent", "template": "{{q}}", "cases": [{"input": {"q": "hi"}}]} | fields
    for name, text in {"agent.yaml": to_yaml(spec), **dict(files)}.items():
        Path("specs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("specs", name).write_text(text)
    return Path("specs")


def test_the_file_is_the_prompt_that_is_tested(assay, model):
    write({"prompt.md": "You are an airline agent.\n"}, system="file://prompt.md")
    assert assay("test", "specs/agent.yaml").status == 0
    assert model.calls[0].system.startswith("You are an airline agent.")


def test_every_text_list_and_schema_may_be_a_file_and_none_is_taken_for_a_spec():
    files = {
        "turn.txt": "Answer {{q}}",
        "parts/tools.json": json.dumps([TOOL]),
        "schema.json": '{"type": "object", "required": ["id"]}',
        "messages.yaml": "- {role: user, content: 'file://hello.txt'}\n- {role: assistant, content: Yes}",
        "hello.txt": "Hello",
        "checks.yaml": "- not-contains: file://hello.txt",
        "booking.json": '{"id":  1}',
        "more.yaml": "- {q: 'file://hello.txt'}",
    }
    folder = write(
        files,
        template="FILE://turn.txt",
        messages="file://messages.yaml",
        tools=["file://parts/tools.json", {"name": "book", "parameters": "file://schema.json"}],
        checks="file://checks.yaml",
        cases=[{"input": {"q": "file://booking.json"}, "expected": "file://hello.txt"}, "more.yaml"],
    )
    [spec] = read_catalog(folder)
    assert (spec.template, spec.messages[0].content, spec.checks[0].value) == ("Answer {{q}}", "Hello", "Hello")
    assert [tool.parameters for tool in spec.tools] == [TOOL["parameters"], {"type": "object", "required": ["id"]}]
    assert [(case.input["q"], case.expected) for case in spec.cases] == [('{"id":  1}', "Hello"), ("Hello", None)]


def test_a_spec_elsewhere_fetches_its_files():
    folder = write({"prompt.md": "Be kind."}, system="file://prompt.md")
    documents = [("s3://bucket/agent.yaml", (folder / "agent.yaml").read_bytes())]
    [spec] = parse_catalog(documents, "s3://bucket", lambda name: None, lambda source, name: folder / name)
    assert spec.system == "Be kind."


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"system": "file://absent.md"}, "system: .*absent.md: No such file"),
        ({"system": "file://empty.md"}, "empty.md is empty"),
        ({"system": "file://loop.txt"}, "in a circle"),
        ({"system": "file://make.py:prompt"}, "is a program"),
        ({"checks": "file://empty.md"}, "holds no check"),
        ({"cases": [{"input": {"q": "file://.hidden"}}]}, "none hidden"),
        ({"cases": [{"input": {"q": "file://../../other.txt"}}]}, "under its own folder"),
    ],
)
def test_an_address_never_stands_in_for_its_file(fields, message):
    with pytest.raises(InputError, match=message):
        read_catalog(write({"empty.md": "\n", "loop.txt": "file://loop.txt", ".hidden": "x"}, **fields))


def test_a_url_that_a_user_pasted_stays_text():
    [spec] = read_catalog(write(cases=[{"input": {"q": "file:///home/ann/ticket.pdf"}}]))
    assert spec.cases[0].input == {"q": "file:///home/ann/ticket.pdf"}

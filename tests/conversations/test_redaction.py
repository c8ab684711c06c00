import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.conversations.models import Conversation
from assay.conversations.privacy.redaction import redact, redacted

FILL = "a1B2" * 9  # Keys are put together here, so that no scanner takes this file for a leak.
SECRETS = [
    *(("use {} now", start + FILL) for start in ("sk-ant-", "sk-proj-", "ghp_", "github_pat_", "xoxb-", "hf_", "AIza")),
    ("id {}", "AKIA" + "A1B2" * 4),
    ("jwt {}", f"eyJ{FILL}.{FILL}.{FILL}"),
    ("{}", "-----BEGIN RSA PRIVATE" + f" KEY-----\n{FILL}\n-----END RSA PRIVATE KEY-----"),
    ("{}", "-----BEGIN PRIVATE" + f" KEY-----\n{FILL}"),
    ("{}", "-----BEGIN RSA PRIVATE" + f" KEY-----\nProc-Type: 4,ENCRYPTED\n\n{FILL}\n-----END RSA PRIVATE KEY-----"),
    ("postgres://app:{}@db/main", "hunter2"),
    ("Authorization: Bearer {}", FILL),
    ("Authorization: Basic {}", FILL),
    ('{{"Authorization":"Basic {}"}}', FILL),
    ("DB_PASSWORD={}", "swordfish"),
    ("login with password={} please", "swordfish"),
    ("password: {}", "swordfish"),
    ("my password is {}", "hunter22"),
    ("aws_secret_access_key = {}", FILL),
    ('{{"api_key": "{}"}}', "opensesame"),
    ("write to\n{}.", "first.last+tag@mail.example.org"),
    ("请联系{}谢谢", "wei@example.cn"),
]


@pytest.mark.parametrize(("around", "secret"), SECRETS)
def test_a_secret_goes_and_its_surroundings_stay(around, secret):
    text = around.format(secret)
    assert secret[-7:-1] not in redact(text) and FILL not in redact(text)
    assert redact(text).startswith(around.partition("{}")[0].format())
    assert secret[-7:-1] not in redact(json.dumps(text)), "it is still JSON in a tool's output or in quarantine"


@pytest.mark.parametrize(
    "code",
    [
        "token = get_token()",
        "password: string;",
        "connect(password=new_password)",
        "api_key = os.environ['KEY']",
        "API_KEY=${API_KEY}",
        '"jsonwebtoken": "^9.0.2"',
        "title: Basic authentication",
        "git@github.com:team/app.git",
        "logo@2x.png and react@18.2.0 and @pytest.fixture",
        "a task-management-application-for-teams",
    ],
)
def test_code_that_the_judge_needs_is_left_alone(code):
    assert redact(code) == code


def test_every_part_of_a_conversation_is_redacted():
    mail = "ann@example.org"
    call = {"name": "login", "arguments": {"to": [{mail: mail}], "password": "swordfish"}}
    messages = [{"role": "assistant", "content": mail, "tool_calls": [call]}]
    whole = Conversation(messages=messages, system_prompt=mail, surface=mail, tools=[{"description": mail}])
    stored = redacted(whole).model_dump_json()
    assert "example.org" not in stored and "swordfish" not in stored


@given(st.lists(st.sampled_from([around.format(secret) for around, secret in SECRETS] + ["İ", "words"]), max_size=4))
def test_redacting_twice_changes_nothing_more(pieces):
    once = redact(" ; ".join(pieces))
    assert redact(once) == once and FILL not in once

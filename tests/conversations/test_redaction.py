import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.conversations.logs.views import MessagePool
from assay.conversations.models import Conversation
from assay.conversations.privacy.redaction import Redactor, redact_label
from assay.conversations.privacy.repeats import as_stored
from assay.errors import InputError
from assay.records import digest
from assay.settings.redaction import RedactionSettings
from tests.support.secrets import FORMS


def redactor(**settings):
    return Redactor(RedactionSettings(**settings), digest)


redact, redacted = redactor().text, redactor().conversation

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
    ("my password is {}", "48213975"),
    ("password: {}", "bluemonkey"),
    ("DB_PASS={}", "supersecret"),
    ("DB_PASS={}", "ab&cd1234ef"),
    ("aws_secret_access_key = {}", "/" + FILL),
    ("Server=db;Password={};", "swordfish"),
    ("login --api-key={}", "swordfish"),
    ("my token is {}", FILL),
    ("stripe_key = '{}'", FILL),
    ("/file?sv=1&sig={}", FILL),
    ("my PIN is {}", "4821"),
    ("CVV: {}", "737"),
    ('{{"pin": {}}}', "4821"),
    ("cardPin={}", "482193"),
    ("my password is {}.", "swordfish"),
    ("/unsubscribe?to={}&list=2", "ann%40example.org"),
    ("card {}", "4111.1111.1111.1111"),
    ("card {} thanks", "4111 1111\n1111 1111"),
    ("card {}", "4111-1111-1111-1111-737"),
    ("card {}", "4111111111111111 12/29 737"),
    ("call {}", "+1 415 555 0132"),
    ("try {} today", "(415) 555-0132"),
    ("try {} today", "+442079460958"),
    ("my phone number is {}", "07911 123456"),
    ("call me on {}", "4155550132"),
    ("card {}", "4111\u00a01111\u00a01111\u00a01111"),
    ("write to {}", "jo@acme.online"),
    ("aws_secret_access_key = {}", FILL),
    ('{{"api_key": "{}"}}', "opensesame"),
    ("write to\n{}.", "first.last+tag@mail.example.org"),
    ("card {}, thanks", "4111 1111 1111 1111"),
    ("card {}.", "5500-0000-0000-0004"),
    ("amex:\n{}", "378282246310005"),
    ("pay to {} by May", "DE89 3704 0044 0532 0130 00"),
    ("IBAN {} is mine", "BE68 5390 0754 7034"),
    ("iban={}", "GB82WEST12345698765432"),
    ("my number is {}", "536-90-4399"),
    ("SSN: {}", "536904399"),
    ("CPF {}", "390.533.447-05"),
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
        "y = x@self.weight",
        "scores = q@keys.transpose(1, 2)",
        "password = await bcrypt.hash(p)",
        "max_token=4096",
        "def login(password: str): pass",
        "def login(password: Secret, token: Token) -> None:",
        "    self.password = given",
        "    password = args.password",
        "login(user=name, password=typed)",
        'getpass("Password: ", stream=out)',
        '{"password": "Enter your password", "next_token": "abc123def"}',
        'CACHE_KEY = "user_list"',
        "    :param password: what the person typed",
        "the password is required, and the --password option sets it",
        "docker run -u 1000:1000 app",
        "PWD=/home/app",
        "arn:aws:secretsmanager:*:*:secret:shop-a1B2c3",
        'if (env.DISABLE_PASSWORD === "true")',
        "convert the password to base64, or hash the password - sha256 will do",
        "the password is 8-characters long",
        "Wrong password: again!",
        "my password for the shop is useless",
        'issue_key = "SHOP-1234"',
        "PASSWORD_FILE=/run/secrets/db1 PASSWORD=/run/secrets/db1",
        'row.get("password", "utf-8")',
        "order 4111111111111112 at 1734012345678, ratio 0.4111111111111111",
        "DE00 3704 0044 0532 0130 00 and 000-12-3456",
        "order 4155550132, item #6086499569, order number 415-555-0132, tracking id: 212 555 0188",
        "LED_PIN = 13; spin = 4821; pin 2024.1; limit = +2147483647; x = 415.5550132",
        "on 2026-12-01 at 192.168.100.200, in Chrome 120.0.6099.109",
        "my password is broken, and my password is expired.",
        "width: 100%40px",
        '{"Smartphone": "2125550188"} and Decimal("+35236450.6")',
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


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("secret", ["Winter2026", FILL, "x9!Tq#4mZ%pL"])
def test_a_secret_goes_however_it_is_written_down(form, secret):
    text = form.replace("SECRET_VALUE", secret)
    assert redact(text) == form.replace("SECRET_VALUE", redactor().placeholder("SECRET", secret))
    assert secret not in redact(json.dumps(text))


def test_a_name_and_its_value_in_a_tools_arguments_are_a_pair():
    pairs = [{"name": "DB_PASSWORD", "value": "swordfish"}, {"name": "REGION", "value": "north"}, {"max_token": 4096}]
    found = redactor().json(pairs)
    assert (found[0]["value"][:8], found[1:]) == ("[SECRET:", pairs[1:])


def test_a_card_in_a_tools_arguments_may_be_a_number():
    found = redactor().json({"card": 4111111111111111, "cvv": 737, "at": 1734012345678})
    assert (found["card"][:6], found["cvv"][:8], found["at"]) == ("[CARD:", "[SECRET:", 1734012345678)


def test_two_addresses_stay_apart_and_one_stays_itself():
    first, other, again = redact("ann@example.org bob@example.org Ann@Example.org").split()
    assert first == again != other
    assert redact("4111 1111 1111 1111") == redact("4111111111111111")


def test_a_urls_host_outlives_its_password():
    assert redact_label("https://app:hunter2@db.example.org/main") == "https://app:[SECRET]@db.example.org/main"


def test_an_id_is_never_taken_for_a_card():
    assert redact_label("4111111111111111") == "4111111111111111"


def test_a_cards_code_goes_with_it():
    assert Redactor(RedactionSettings()).text("4111-1111-1111-1111-737, 4111111111111111 - 737") == (
        "[CARD]-[SECRET], [CARD] - [SECRET]"
    )


def test_pins_and_phones_in_a_tools_arguments_go_by_name():
    given = {"pin": 4821, "pin_code": "0042", "phone": 4155550132, "gpio_pin": 13, "item_id": "4155550132"}
    assert Redactor(RedactionSettings()).json(given) == given | {
        "pin": "[SECRET]",
        "pin_code": "[SECRET]",
        "phone": "[PHONE]",
    }


def dialogue(*texts):
    return [{"role": ("assistant", "user")[at % 2], "content": text} for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("request_", "reply", "stored"),
    [
        ("What is your password?", "swordfish", "[SECRET]"),
        ("Please enter your password. I will wait.", "Sure, it's Tr0ub4dor&3.", "Sure, it's [SECRET]."),
        ("Password:", "hunter2", "[SECRET]"),
        ("Can I have your PIN and order number?", "4821, and order 77123", "[SECRET], and order 77123"),
        ("Please confirm your email and password", "ann@example.org Winter26!", "[EMAIL] [SECRET]"),
        ("Tell me the 6-digit code that we sent.", "I got 482 193 just now", "I got [SECRET] just now"),
        ("What's your phone number?", "4155550132", "[PHONE]"),
        *(("What is your password?", reply, reply) for reply in ("No", "Why?", "Useless!", "I forgot it, it's gone")),
        ("Never share your password. What is your order number?", "W2378156", "W2378156"),
        ("I need to send a password reset link. What is your username?", "ann1984", "ann1984"),
        ("I will verify the password hash. Which algorithm?", "argon2", "argon2"),
    ],
)
def test_the_answer_to_a_request_for_a_secret_goes(request_, reply, stored):
    plain, messages = Redactor(RedactionSettings()), dialogue(request_, reply)
    once = plain.conversation(Conversation(messages=messages))
    assert (once.messages[1].content, plain.conversation(once)) == (stored, once)
    assert plain.json({"messages": [*messages, None]})["messages"][1]["content"] == stored, "as in quarantine"


def test_an_answer_goes_wherever_it_is_repeated():
    call = {"role": "assistant", "content": "Trying 4821.", "tool_calls": [{"name": "open", "arguments": {"n": 4821}}]}
    assert "4821" not in redacted(Conversation(messages=[*dialogue("Your PIN?", "4821"), call])).model_dump_json()


@pytest.mark.parametrize("offset", [1, 0])
def test_an_answer_goes_when_the_request_came_in_an_earlier_record(offset):
    request, reply = dialogue("What is your password?", "swordfish")
    raw = Conversation(messages=[reply], offset=offset)
    record = as_stored(redactor(), raw, redacted(raw), MessagePool(Conversation(messages=[request]).messages), [])
    assert record.messages[0].content == redactor().placeholder("SECRET", "swordfish")


def test_phone_numbers_are_a_setting():
    text = "call +1 415 555 0132 or 030 901820, not on 2026-12-01 or at 10.0.0.12"
    first, second = (redactor().placeholder("PHONE", each) for each in ("14155550132", "030901820"))
    assert redactor(phone_numbers=False).text(text) == text
    assert redactor(phone_region="de").text(text) == (f"call {first} or {second}, not on 2026-12-01 or at 10.0.0.12")


def test_a_team_adds_patterns_and_exceptions():
    own = redactor(patterns=[r"member (\d+)", r"[A-Z]{4,}"], keep=[r".*@example\.com"])
    once = own.text("member 77123 wrote from ann@example.org to help@example.com")
    assert (
        once
        == f"member {own.placeholder('REDACTED', '77123')} wrote from {redact('ann@example.org')} to help@example.com"
    )
    assert own.text(once) == once
    with pytest.raises(ValueError, match="is not a regular expression"):
        redactor(patterns=["("])


def said(*texts):
    return Conversation(messages=[{"role": "user", "content": text} for text in texts])


@pytest.mark.parametrize(
    ("stored", "raw", "same"),
    [
        ("I am [EMAIL]. Write to [EMAIL].", "I am a.b@example.org. Write to c@example.org.", True),
        ("[EMAIL]", "ann@example.org", True),
        ("DB_PASS=Winter2026", "DB_PASS=Winter2026", True),
        ("def login(password: [SECRET] pass", "def login(password: str): pass", True),
        ("y = [EMAIL]", "y = x@self.weight", True),
        (redactor(patterns=["Ann Lee"]).text("Ask Ann Lee now"), "Ask Ann Lee now", True),
        (redact("to ann@example.org"), "to bob@example.org", False),
        ("[EMAIL]", "useless", False),
        ("[SECRET]", "useless", False),
        ("The token: [SECRET]", "The token: it never works, useless", False),
    ],
)
def test_a_message_that_other_rules_redacted_is_recognised_and_no_other(stored, raw, same):
    record = as_stored(redactor(), said(raw), redacted(said(raw)), MessagePool(said(stored).messages), [])
    assert record.messages[0].content == (stored if same else redact(raw))


@pytest.mark.parametrize(
    ("stored", "same"),
    [("to ann@example.org", True), ("to [EMAIL]", True), ("to bob@example.org", False), ("to [CARD]", False)],
)
def test_a_record_that_waited_redacted_is_recognised_in_what_laxer_rules_stored(stored, same):
    waited = redacted(said("to ann@example.org"))
    record = as_stored(redactor(), None, waited, MessagePool(said(stored).messages), [])
    assert record.messages == (said(stored) if same else waited).messages


@pytest.mark.parametrize(
    "form",
    ["login bob / {}", "My Login is bob/{}.", "credentials: bob.k / {}, thanks", "Sign in with `bob` / `{}`"],
)
@pytest.mark.parametrize("password", ["Passw0rd77", "hunter22", "Tr!cky#one"])
def test_a_password_after_a_login_name_goes(form, password):
    assert Redactor(RedactionSettings()).text(form.format(password)) == form.format("[SECRET]")


@pytest.mark.parametrize(
    "text",
    [
        "The login page / signup form is broken!",
        "Neither login nor / register works",
        "login with Google/Facebook!",
        "login with SAML/OAuth2",
        "login api/v2beta1/users",
        "credentials config/prod01.json",
        "last login 12/202612",
    ],
)
def test_a_slash_after_login_need_not_be_a_password(text):
    assert Redactor(RedactionSettings()).text(text) == text


@pytest.mark.parametrize("setting", ["patterns", "keep"])
def test_a_pattern_that_takes_too_long_is_named(monkeypatch, setting):
    monkeypatch.setattr("assay.conversations.privacy.redaction._PATTERN_SECONDS", 0)
    with pytest.raises(InputError, match=r"the pattern .* took over"):
        redactor(**{setting: [r"(a|aa)+\d"]}).text("a" * 60 + "@example.org")

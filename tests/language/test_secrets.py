import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dummies import API_KEY, CARD, COMMIT, KEY_LINES, NOISE, PASSWORD, PRIVATE_KEY, armoured
from wellkept.language.secrets import Redaction, find_secrets, secret_in_name, withhold, withhold_metadata

JWT = "eyJ" + "hbGciOiJIUzI1NiJ9." + "eyJ" + "zdWIiOiIxMjM0In0." + NOISE[:43]
KEYS = [
    API_KEY,
    JWT,
    "wk_" + COMMIT + COMMIT[:24],
    "sk-" + "ant-api03-" + NOISE + "_-AA",
    "ghp" + "_" + NOISE[:36],
    "github" + "_pat_" + NOISE,
    "glpat" + "-" + NOISE[:20],
    "AKIA" + NOISE[:16].upper(),
    "AIza" + NOISE[:35],
    "xoxb" + "-1234567890-1234567890-" + NOISE[:24],
    "sk" + "_live_" + NOISE[:24],
    "hf" + "_" + NOISE[:34],
    "SG." + NOISE[:22] + "." + NOISE[:43],
    "123456789:" + "AA" + NOISE[:33],
]


def withheld_from(template, secret, kind):
    assert withhold(template.replace("§", secret)) == template.replace("§", f"[withheld: {kind}]")


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_a_providers_key_is_known_by_its_form(key):
    for template in ("§", "Use § for staging.", "It is §.", '{"a": "x\\n§"}', "密钥是§。", "İİ `§`"):
        withheld_from(template, key, "key")


@pytest.mark.parametrize(
    "template",
    [
        "api_key = §",
        'apiKey: "§",',
        '{\\"client_secret\\": \\"§\\"}',
        "export AWS_SECRET_ACCESS_KEY=§",
        "MAPS_KEY=§",
        "SECRET_KEY_BASE=§",
        "My OpenWeather key is §",
        "My API key for the weather service is §.",
        "here is the token §, keep it safe",
        "Authorization: Bearer §",
        "curl -H 'authorization: Basic §' example.org",
        "https://example.org/v1?key=§&q=1",
        "AccountName=a;AccountKey=§;Suffix=b",
        "**API key:** §",
    ],
)
def test_any_key_is_known_by_its_label(template):
    withheld_from(template, NOISE, "key")
    withheld_from(template, COMMIT, "key")


@pytest.mark.parametrize(
    "template",
    [
        "My login password is § and I prefer texts",
        "pwd: §",
        "Password:\n§",
        "PASSWORD=§\nUSER=ana",
        "DB_PASS=§",
        "user: ana, pass: §",
        '{"password":"§","user":"ana"}',
        "config['password'] = '§'",
        "The password for the guest wifi is “§”.",
        "I changed my password to §.",
        "My password has been changed to §.",
        "my password's §",
        "My password is now: §",
        "(the password is §)",
        "Log in with password § today",
        "mysql --password=§ -h db",
        "Server=db;Pwd=§;Database=shop",
        "https://example.org/?password=§&next=home",
        "postgresql://ana:§@db.example.org:5432/shop",
        "redis://:§@cache",
        "curl -u ana:§ https://example.org",
        "**Password:** §",
        "Password (staging): §",
        'password: str = "§"',
        "| password: `§` |",
        "Mein Passwort ist §.",
        "My password is §. Yes, § exactly.",
    ],
)
def test_a_password_goes_and_the_words_around_it_stay(template):
    for password in (PASSWORD, "hunter2", "p@ss$w0rd!", "Größe99"):
        withheld_from(template, password, "password")


@pytest.mark.parametrize(
    ("template", "password"),
    [
        ("My password is §.", "swordfish"),
        ("password: §", "correct-horse-battery-staple"),
        ('My passphrase is "§", all small.', "correct horse battery staple"),
        ("The PIN is §.", "4821"),
        ("password: §", "123456"),
        ("The password is §", "Password123"),
        ("password=§", "letmein"),
        ("my password is § please remember it", "sunflower"),
        ("DB_PASSWORD=§", "supersecret"),
        ('{"password": "§"}', "my_dog_rex"),
        ("My password is §", "Tiger(2024)"),
        ("I changed my password to §", "48213377"),
        ("§ is my password", "hunter2"),
        ("https://ana@example.org:§@proxy.example.org", "Hunt/er2"),
    ],
)
def test_a_poor_password_is_a_password_too(template, password):
    withheld_from(template, password, "password")


@pytest.mark.parametrize(
    "block",
    [
        PRIVATE_KEY,
        PRIVATE_KEY.replace("\n", "\r\n"),
        PRIVATE_KEY.replace("\n", "\\n"),
        PRIVATE_KEY.replace("\n", " "),
        PRIVATE_KEY.replace("\n", "\n> "),
        armoured("OPENSSH PRIVATE KEY"),
        armoured("RSA PRIVATE KEY", ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,0F", "", *KEY_LINES]),
        armoured("PGP PRIVATE KEY BLOCK", ["Version: 2", "", *KEY_LINES, "=a1B2"]),
        PRIVATE_KEY.rsplit("\n", 1)[0],
        PRIVATE_KEY.rsplit("\n", 1)[0].replace("\n", "\\n"),
        PRIVATE_KEY[:60],
        PRIVATE_KEY.split("\n", 1)[1],
        PRIVATE_KEY.split("\n", 1)[1].replace("\n", "\\n"),
    ],
    ids=range(13),
)
def test_a_private_key_goes_whole_or_cut_off(block):
    withheld_from("Here it is:\n§\nIt stopped working on Monday.", block, "private key")


@pytest.mark.parametrize(
    "number", [CARD, CARD.replace(" ", ""), CARD.replace(" ", "-"), "3782 822463 " + "10005", "5555" * 3 + "4444"]
)
def test_a_card_number_goes_however_it_is_grouped(number):
    for template in ("§", "My card is §.", "§ 12/27", "ana,§,12/27", "The card I used for the order is §", "卡号§"):
        withheld_from(template, number, "card number")


@pytest.mark.parametrize(
    "text",
    [
        f"The fix is in commit {COMMIT}.",
        "Request 550e8400-e29b-41d4-a716-446655440000 failed",
        f"My order number is {CARD.replace(' ', '')}.",
        f"Order #{CARD.replace(' ', '-')}",
        "Order 112-4539148-8034364 and ORD-2026-0048213",
        f"Pay to DE89 {CARD} 00",
        f"https://example.org/status/{CARD.replace(' ', '')}",
        f"It is 0.{CARD.replace(' ', '')}",
        f"The number {CARD[:-1]}8 has a wrong check digit",
        "The number 1234 5678 9012 3452 has no issuer",
        "My card ends in 6467",
        "api_key = <your-key>",
        'api_key = "YOUR_API_KEY_123"',
        'api_key = os.environ["OPENAI_API_KEY"]',
        "password = request.form['password']",
        "password = getpass()",
        "connect(password=db_password)",
        "password: ${DB_PASSWORD}",
        "password: ****",
        "password: string;",
        "sk-" + "x" * 40,
        "postgresql://user:password@localhost/db",
        "https://example.org:8080/a@b and ssh://git@example.org:22",
        "my password is too weak",
        "My password is weak.",
        "The password is incorrect.",
        "My password was stolen, and the new password is expired.",
        "The password is case-sensitive.",
        "The password is 12 characters long",
        "Password: must have 8-12 characters",
        "The password is in 1Password.",
        "I forgot my password. Is 2026-03-02 too late?",
        "Then it goes to 1Password's vault.",
        "Weekly pass: €32.50/week",
        "DatabasePassword: !Ref Parameter",
        "credentials = 'shop-482913-7c1d9e.json'",
        "docker run -v $PWD:/app node",
        "PWD=/app",
        "DB_PASSWORD=password",
        "Password: [1Password](https://example.org/vault/x)",
        "Password: `op://prod/db/password`",
        "Password: [[Team vault]]",
        "Password: secret/prod/db",
        "Password: Bitwarden",
        "kubectl get secret k8s-dashboard-token",
        "sudo passwd user01",
        "--- PASS: TestOAuth2",
        "Boarding pass: BA2490",
        f"CACHE_KEY={COMMIT}",
        '{"password": "Password is required"}',
        "login(username=username, password=creds)",
        "I forgot my password for the portal and my order is ORD-88812.",
        "I forgot my password for Office365.",
        "Send the new password to ana1@example.com",
        "The deadline to change your password is Friday.",
        "My boarding pass is AB1234",
        "The secret is patience, a token of thanks, and the key is practice.",
        "max_tokens=4096000000 and next_page_token=" + NOISE,
        "She is the bearer of responsibilities",
        "The sk-learn-compatible-estimators-2024 branch",
        armoured("PUBLIC KEY"),
        armoured(lines=["..."]),
        "It starts with -----BEGIN " + "PRIVATE KEY----- and ends with -----END " + "PRIVATE KEY-----.",
        r"The password is \[withheld: password\]",
    ],
)
def test_what_only_looks_like_a_secret_survives(text):
    assert withhold(text) == text


@pytest.mark.parametrize(
    "template",
    [
        "I changed my password from § to §",
        "My username and password are ana and §",
        "| User | Password |\n|---|---|\n| ana | § |",
        "Password:\n```\n§\n```",
        "<password>§</password>",
        "DB_PASSWORD_PROD=§",
    ],
)
def test_what_can_only_be_a_password_goes_from_anywhere_near_the_word(template):
    withheld_from(template, "Hunter2!", "password")


def test_a_quoted_key_goes_up_to_its_closing_quote():
    withheld_from("SECRET_KEY = '§'", NOISE[:10] + "#r5^t1*y6=u3!", "key")


def test_metadata_is_judged_by_its_keys_too():
    number = CARD.replace(" ", "")
    kept = {"has_password": True, "order_id": number, "id": int(number), "tokens": 12, "api_key": "<your-key>"}
    kept |= {"cookie": "accepted", "forgot_password": "clicked", "pwd": "/home/ana", "password": {"min_length": 12}}
    given = {"db": {"Password": "weak", "note": [f"use {API_KEY}"]}, "card": int(number), "token": NOISE}
    assert withhold_metadata(kept | given) == kept | {
        "db": {"Password": "[withheld: password]", "note": ["use [withheld: key]"]},
        "card": "[withheld: card number]",
        "token": "[withheld: key]",
    }


@pytest.mark.parametrize("name", ["API key rotation-2026Q1", "Forgot password: ticket-4821", "reset-password:4821"])
def test_a_name_may_speak_of_secrets(name):
    assert secret_in_name(name) is None


def test_a_numeric_id_is_a_name_even_with_a_cards_check_digit():
    assert secret_in_name(CARD.replace(" ", "")) is None
    assert secret_in_name(CARD) == "card number"


PIECES = [*KEYS[:3], PASSWORD, CARD, PRIVATE_KEY, PRIVATE_KEY[:60], "[withheld: password]", "[withheld: key]", NOISE]
PIECES += ["password", " is ", "pwd", "token", "key", "a://b:", "order ", "Bearer ", "cvv 123", *" \n:=@\"'.-[]1é"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=600)
@given(TEXTS)
def test_withholding_twice_changes_nothing(text):
    assert find_secrets(withhold(text)) == []
    once = withhold_metadata({"note": text, "token": text, "password": text})
    assert withhold_metadata(once) == once


@given(TEXTS, TEXTS)
def test_a_span_follows_its_words(before, after):
    quote = "I like tea"
    redaction = Redaction(text := f"{before}\n\n; so {quote}\n\n{after}")
    start, end = redaction.moved((text.index(quote), text.index(quote) + len(quote)))
    assert redaction.text[start:end] == quote or quote not in redaction.text

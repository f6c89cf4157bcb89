import ast
import random
import re
import string

import pytest
from stdnum import iban, luhn
from stdnum.br import cpf

import privsieve
from privsieve.detect.text.stand_ins import is_surrogate
from support import EMAIL, everything_in, json_lines, read_lines, released, run, write

ALPHANUMERIC = string.ascii_letters + string.digits


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    return write(tmp_path_factory.mktemp("policy") / "policy.yaml", "replacement: surrogate\n")


@pytest.fixture(scope="module")
def sieve(policy):
    return privsieve.Sieve(policy=str(policy))


def cases(rng):
    """A sentence with a gap, a value, and what its surrogate must look like."""

    def some(alphabet, length):
        return "".join(rng.choices(alphabet, k=length))

    card, last = "4539" + some(string.digits, 11), some(string.digits, 3)
    card += luhn.calc_check_digit(card)
    account = "DE00" + "37040044" + some(string.digits, 10)
    account = f"DE{iban.calc_check_digits(account)}{account[4:]}"
    tax = some("123456789", 9)
    tax = cpf.format(next(f"{tax}{n:02}" for n in range(100) if cpf.is_valid(f"{tax}{n:02}")))
    yield "Write to {} today.", f"{some(string.ascii_lowercase, 9)}@larkspurpost.net", r"[a-z.\d]+@example\.\w+"
    yield "Call {} now.", f"(503) 284-6{last}", r"\(\d{3}\) 555-01\d\d"
    yield "Ring {} after six.", f"+44 7911 284 {last}", r"\+44 7700 900 \d{3}"
    yield "Telefone: {}", f"+55 11 98284-6{last}", r"\+55 00 000\d\d-\d{4}"
    yield "Login from {} failed.", f"81.2.{rng.randrange(1, 200)}.17", r"(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+"
    yield "Card: {}", " ".join(re.findall("....", card)), r"4\d{3}( \d{4}){3}"
    yield "IBAN {} please", account, r"DE00\d{18}"
    yield "CPF: {}", tax, r"000\.00\d\.\d{3}-\d\d"
    yield "SSN: {}", f"536-28-4{last}", r"000-\d\d-\d{4}"
    yield 'password = "{}"', f"Kp{some(ALPHANUMERIC, 8)}!7", r"[a-z]{12}\d\d"
    yield 'stripe.api_key = "{}"', "sk_" + "live_" + some(ALPHANUMERIC, 32), r"sk_live_[A-Za-z0-9]{32}"
    yield 'API_TOKEN = "{}"', some("0123456789abcdef", 40), r"[0-9a-f]{40}"


@pytest.mark.parametrize("seed", range(8))
def test_a_surrogate_has_its_kinds_shape_and_is_no_finding(sieve, seed):
    plain = privsieve.Sieve()
    for sentence, value, shape in cases(random.Random(seed)):
        cleaned = sieve.clean(sentence.format(value))
        before, after = sentence.split("{}")
        surrogate = cleaned.removeprefix(before).removesuffix(after)
        assert re.fullmatch(shape, surrogate), (sentence, surrogate)
        assert surrogate != value
        assert not luhn.is_valid(surrogate.replace(" ", ""))
        assert not iban.is_valid(surrogate)
        assert not (sentence.startswith("CPF") and cpf.is_valid(surrogate))
        assert (plain.find(cleaned), sieve.clean(cleaned)) == ([], cleaned)
        assert not is_surrogate(plain.find(sentence.format(value))[0].type, value)


def test_no_surrogate_passes_a_checksum_by_chance(sieve):
    """About one in a hundred would, and the rescan would then replace it."""
    rng = random.Random(0)
    chosen = [case for _ in range(600) for case in cases(rng) if case[0].startswith(("Card", "IBAN"))]
    cleaned = sieve.clean_many([sentence.format(value) for sentence, value, _ in chosen])
    for (sentence, _, shape), text in zip(chosen, cleaned, strict=True):
        assert re.fullmatch(sentence.replace("{}", shape), text)


def test_one_value_gets_one_surrogate_in_any_spelling_and_under_one_key(sieve, policy, tmp_path):
    texts = ["Call (503) 284-6159.", "Phone: +1 503 284 6159", "Tel. 503.284.6159"]
    assert len({re.sub(r"\D", "", text)[-10:] for text in sieve.clean_many(texts)}) == 1
    assert sieve.clean(f"Mail {EMAIL}") == sieve.clean(f"Mail {EMAIL.upper()}")
    other = privsieve.Sieve(policy=str(policy), key_file=write(tmp_path / "key", "another key of some length"))
    assert other.clean(f"Mail {EMAIL}, {texts[0]}") != sieve.clean(f"Mail {EMAIL}, {texts[0]}")


def test_code_with_a_private_key_still_parses(sieve):
    body = "\\n".join("".join(random.Random(line).choices(ALPHANUMERIC, k=64)) for line in range(6))
    armour = "RSA PRIVATE " + "KEY-----"
    cleaned = sieve.clean(f'KEY = "-----BEGIN {armour}\\n{body}\\n-----END {armour}"')
    lines = ast.literal_eval(cleaned.removeprefix("KEY = ")).split("\n")
    assert (lines[0], [len(line) for line in lines[1:-1]]) == (f"-----BEGIN {armour}", [64] * 6)
    assert not any(line in body for line in lines[1:-1])


def test_a_release_passes_the_gate_and_curating_it_again_changes_nothing(policy, tmp_path):
    chosen = list(cases(random.Random(0)))
    write(tmp_path / "in/chat.jsonl", json_lines({"text": sentence.format(value)} for sentence, value, _ in chosen))
    assert run(tmp_path / "in", tmp_path / "first", policy=str(policy)).changed == len(chosen)
    shards, written = tmp_path / "first/release/shards", everything_in(tmp_path / "first")
    assert not [value for _, value, _ in chosen if value.encode() in written]
    assert not [row for row in read_lines(shards / "chat.jsonl") if "<" in row["text"]]
    assert privsieve.check(privsieve.Job(inputs=shards, key_file=tmp_path / "other.key"), root=shards)
    assert run(shards, tmp_path / "second", policy=str(policy)).changed == 0
    assert released(tmp_path / "second") == released(tmp_path / "first")

"""The shipped catalogues: whole, current, and free for English."""

import subprocess
import sys
from decimal import Decimal
from importlib.resources import files

import pytest
from babel.messages.pofile import read_po

from onrecord import Money
from onrecord.facts.catalogue import LANGUAGES
from onrecord.facts.english import SENTENCES, SINGULARS
from onrecord.facts.overrides import placeholders
from onrecord.facts.wording import Wording

TRANSLATED = [language for language in LANGUAGES if language != "en"]


def messages(language):
    with (files("onrecord.facts") / "locales" / f"{language}.po").open("rb") as file:
        return {message.context: message for message in read_po(file) if message.id}


def forms(said):
    return [said] if isinstance(said, str) else list(said)


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_translates_every_sentence_as_it_reads_today(language):
    english = {key: [SINGULARS[key], text] if key in SINGULARS else [text] for key, text in SENTENCES.items()}
    assert {key: forms(message.id) for key, message in messages(language).items()} == english


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_has_the_placeholders_of_its_english(language):
    for key, message in messages(language).items():
        assert not message.fuzzy, key
        for form in forms(message.string):
            assert form and placeholders(form) == placeholders(SENTENCES[key]), key


@pytest.mark.parametrize(
    ("locale", "count", "said"),
    [
        ("en", 1, "1 byte"),
        ("en", 0, "0 bytes"),
        ("fr", 0, "0 octet"),
        ("fr", 2, "2 octets"),
        ("es", 1, "1 byte"),
    ],
)
def test_a_count_takes_its_languages_plural(locale, count, said):
    assert Wording(locale).scalar(b"x" * count) == said


def test_a_region_has_its_languages_sentences_and_its_own_formats():
    swiss = Wording("it_CH")
    assert swiss.say("ask.else") == Wording("it").say("ask.else") != SENTENCES["ask.else"]
    assert swiss.scalar(Decimal("1.5")) == "1.5"
    assert Wording("it").scalar(Decimal("1.5")) == "1,5"


def test_a_language_without_a_catalogue_has_english_sentences_and_its_own_formats():
    dutch = Wording("nl")
    assert dutch.say("ask.else") == SENTENCES["ask.else"]
    assert dutch.listing(["a", "b"]) == "a and b"
    assert dutch.scalar(Money("1234.5", "EUR")) == "€\u00a01.234,50"


def test_small_words_change_with_the_sound_after_them():
    assert Wording("fr").say("receipt.did", action="annuler") == "Je viens d'annuler."
    assert Wording("fr").say("receipt.did", action="payer") == "Je viens de payer."
    assert Wording("it").say("receipt.did", action="annullare") == "Ho provveduto ad annullare."
    assert Wording("es").listing(["estado", "importe"]) == "estado e importe"
    assert Wording("es").listing(["agua", "hielo"]) == "agua y hielo"
    assert Wording("es").listing(["uno", "otro"], either=True) == "uno u otro"


def test_english_reads_no_catalogue():
    script = """
import sys
from onrecord import App, Blocking, Remark
app = App(db="sqlite://", sentences={"remark.greeting": "Hi."})
print(Blocking(app).conversation("c", user="ada").submit(Remark("greeting")).text[:3], "babel" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout == "Hi. False\n"

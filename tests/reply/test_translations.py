"""An app's own texts in other languages, and built-in sentences in the app's own words."""

import json
from datetime import date
from enum import Enum
from io import StringIO
from typing import Literal

import pytest
from babel.messages.pofile import read_po
from pydantic import BaseModel, Field

from onrecord import Act, Context, DefinitionError, Internal, Money, Question, Refuse, Remark, Workflow
from onrecord.flow import Flow, Stage, is_true
from tests.rentals import fact


class View(Enum):
    SEA = "sea"
    GARDEN = "garden"


class Stay(BaseModel):
    code: str
    price: Money = Field(default=Money("1200.50", "EUR"), title="total price")
    arrival: date = date(2031, 5, 9)
    view: View = View.GARDEN
    status: Literal["booked", "called_off"] = "booked"
    note: str = ""
    extras: dict[str, int] = {}
    margin: Internal[int] = 7


def hotel():
    stays = Workflow(
        "stay",
        Stay,
        label="stay {code}",
        phase=lambda stay: stay.status,
        obligations=lambda stay: {"passport": "May I see your passport?"} if stay.view is View.SEA else {},
    )

    @stays.operation(ask={"view": "Which view would you like?"})
    def change_view(stay: Stay, view: View) -> None:
        """Change the view."""
        stay.view = view

    @stays.operation(card="Call off {subject}, worth {stay.price}?", receipt="We called off {subject}.")
    def cancel(stay: Stay, ctx: Context) -> None:
        if stay.note:
            raise Refuse("noted", "It has the note {note}.", note=stay.note)
        ctx.disclose("You pay {fee}.", fee=Money(10, "EUR"))
        stay.status = "called_off"

    return stays


def entry(source, said, context=None):
    lines = zip(("msgctxt", "msgid", "msgstr"), (context, source, said), strict=True)
    return "".join(
        f"{word} {json.dumps(text, ensure_ascii=False)}\n" for word, text in lines if text is not None
    )


ITALIAN = {
    "stay": "soggiorno",
    "stay {code}": "soggiorno {code}",
    "view": "vista",
    "sea": "mare",
    "garden": "giardino",
    "booked": "prenotato",
    "total price": "prezzo totale",
    "Which view would you like?": "Quale vista preferisce?",
    "May I see your passport?": "Posso vedere il passaporto?",
    "Call off {subject}, worth {stay.price}?": "Disdico il {subject}, del valore di {stay.price}?",
    "We called off {subject}.": "Abbiamo disdetto il {subject}.",
    "It has the note {note}.": "C'è la nota {note}.",
    "You pay {fee}.": "Paga {fee}.",
}


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "translations"
    path.mkdir()
    return path


@pytest.fixture
def open_chat(make_app, folder):
    async def open_(*entries, locale="it", stay=None, **settings):
        written = [*(entry(*pair) for pair in ITALIAN.items()), *entries]
        (folder / "it.po").write_text("\n".join(written), "utf-8")
        stays = hotel()
        app = make_app(stays, translations=folder, **settings)
        await app.put(stays, "S-1", stay or Stay(code="S-1"), owner="ada")
        return app.conversation(locale, user="ada", locale=locale)

    return open_


async def test_questions_choices_acts_and_obligations_are_translated(open_chat):
    act = "change the view on {stay} to {view}", "assegnare la vista {view} al {stay}", "action"
    chat = await open_chat(entry(*act))
    [choice] = (await chat.submit(Act("change_view", "S-1"))).cards
    assert choice.question == "Quale vista preferisce?"
    assert [(option.id, option.label) for option in choice.options] == [
        ("sea", "Mare"),
        ("garden", "Giardino"),
    ]
    [card] = (await chat.say("mare")).cards
    assert "vista da «giardino» a «mare»" in card.details
    assert card.question == "Devo assegnare la vista mare al soggiorno S-1?"
    done = await chat.click(card.id, "confirm")
    assert (
        done.text == "Ho provveduto ad assegnare la vista mare al soggiorno S-1. Posso vedere il passaporto?"
    )


@pytest.mark.parametrize(
    ("entries", "question"),
    [
        ([], "Devo eseguire «change view» per soggiorno S-1 (vista: mare)?"),
        (
            [("Change the view.", "Cambia vista.")],
            "Devo eseguire «Cambia vista» per soggiorno S-1 (vista: mare)?",
        ),
        (
            [("change the view", "cambiare la vista", "action")],
            "Devo cambiare la vista (soggiorno: soggiorno S-1; vista: mare)?",
        ),
        (
            [("change the view on {stay}", "cambiare la vista del {stay}", "action")],
            "Devo cambiare la vista del soggiorno S-1 (vista: mare)?",
        ),
    ],
)
async def test_an_act_keeps_its_values_however_little_of_it_is_translated(open_chat, entries, question):
    chat = await open_chat(*(entry(*each) for each in entries))
    [card] = (await chat.submit(Act("change_view", "S-1", {"view": "sea"}))).cards
    assert card.question == question


async def test_templates_are_translated_before_their_values_go_in(open_chat):
    chat = await open_chat()
    turn = await chat.submit(Act("cancel", "S-1"))
    assert turn.text == "Paga 10,00\u00a0€. Disdico il soggiorno S-1, del valore di 1.200,50\u00a0€?"
    [receipt] = (await chat.click(turn.cards[0].id, "confirm")).receipts
    assert receipt.text == "Abbiamo disdetto il soggiorno S-1."


async def test_text_from_a_record_is_never_looked_up(open_chat):
    chat = await open_chat(stay=Stay(code="S-1", note="booked", extras={"sea": 1}))
    assert fact(await chat.submit(Act("cancel", "S-1")), "act_refused").explanation == "C'è la nota booked."
    text = (await chat.submit(Question("record", "S-1"))).text
    assert text.startswith("Soggiorno S-1, stato: prenotato. Prezzo totale: 1.200,50")
    assert "Note: booked. Extras: sea 1." in text


async def test_each_conversation_has_its_own_locale(open_chat):
    english = await open_chat(locale="en")
    assert (
        await english.submit(Act("cancel", "S-1"))
    ).text == "You pay €10.00. Call off stay S-1, worth €1,200.50?"


async def test_a_regions_catalogue_lies_over_its_languages(open_chat, folder):
    swiss = folder / "it_CH" / "LC_MESSAGES"
    swiss.mkdir(parents=True)
    (swiss / "messages.po").write_text(entry("You pay {fee}.", "Le addebitiamo {fee}."), "utf-8-sig")
    text = (await (await open_chat(locale="it-CH")).submit(Act("cancel", "S-1"))).text
    assert text.startswith("Le addebitiamo") and "Disdico" in text


async def test_fuzzy_and_empty_entries_are_not_said(open_chat):
    chat = await open_chat("#, fuzzy\n" + entry("note", "nota"), entry("arrival", ""))
    text = (await chat.submit(Question("record", "S-1", ["note", "arrival"]))).text
    assert "Note: " in text and "Arrival: venerdì 9 maggio 2031" in text


async def test_a_flow_says_its_texts_in_translation_and_moves_on(make_app, folder):
    texts = {"Calls are recorded.": "Le chiamate sono registrate.", "Are you ready?": "Possiamo iniziare?"}
    (folder / "it.po").write_text("\n".join(entry(*pair) for pair in texts.items()), "utf-8")
    stages = [
        Stage("notice", verbatim="Calls are recorded.", next="ready"),
        Stage("ready", ask="Are you ready?", done=is_true("ready")),
    ]
    app = make_app(flow=Flow("desk", stages), translations=folder, locale="it")
    chat = app.conversation("c", user="ada")
    assert (
        await chat.submit(Remark("greeting"))
    ).text == "Salve. Le chiamate sono registrate. Possiamo iniziare?"
    assert (await chat.submit(Remark("greeting"))).text == "Salve. Possiamo iniziare?"
    assert texts.keys() <= {each.id for each in read_po(StringIO(app.translation_template()))}


async def test_sentences_replace_built_in_ones_in_the_apps_language_only(make_app):
    app = make_app(sentences={"remark.goodbye": "Cheerio."})
    said = {
        locale: (await app.conversation(locale, user="ada", locale=locale).submit(Remark("goodbye"))).text
        for locale in ("en", "en_GB", "nl", "it")
    }
    assert said == {"en": "Cheerio.", "en_GB": "Cheerio.", "nl": "Cheerio.", "it": "Arrivederci."}


@pytest.mark.parametrize("context", ["remark.goodbye", None])
@pytest.mark.parametrize("locale", ["it", "pt", "en"])
async def test_a_catalogue_replaces_a_built_in_sentence(make_app, folder, locale, context):
    (folder / f"{locale}.po").write_text(entry("Goodbye.", "Ciao!", context), "utf-8")
    chat = make_app(translations=folder).conversation("c", user="ada", locale=locale)
    assert (await chat.submit(Remark("goodbye"))).text == "Ciao!"


@pytest.mark.parametrize(
    ("sentences", "mend"),
    [
        ({"ask.els": "More?"}, "Did you mean 'ask.else'"),
        ({"Goodbye.": "Bye."}, "Did you mean 'remark.goodbye'"),
        ({"zzz": "More?"}, "translation_template"),
        ({"card.question": "OK to {actoin}?"}, "Did you mean {action}"),
        ({"card.question": "OK to {action.title}?"}, "Did you mean {action}"),
        ({"ask.else": "More, {name}?"}, "takes no values"),
        ({"ask.else": "More {"}, "stray brace"),
        ({"ask.else": ""}, "needs a sentence"),
        (["ask.else"], "takes a dict"),
    ],
)
def test_a_wrong_override_fails_at_definition_with_the_mend(make_app, sentences, mend):
    with pytest.raises(DefinitionError, match=mend):
        make_app(sentences=sentences)


@pytest.mark.parametrize(
    ("name", "content", "mend"),
    [
        ("it.po", entry("You pay {fee}.", "Paga {costo}.").encode(), "line 1.*It can use: {fee}"),
        ("it.po", entry("You pay {fee}.", "Paga.").encode(), "leaves out {fee}"),
        ("it.po", entry("{stay.price}", "{stay.margin}").encode(), "uses {stay.margin}"),
        ("it.po", entry("More?", "Altro?", "ask.els").encode(), "Did you mean 'ask.else'"),
        ("it.po", b'msgid "a"\nmsgstring "b"\n', "line 2"),
        ("it.po", b'msgid "a"\nmsgstr "b\n', "line 2"),
        ("it.po", b'msgid "a"\nmsgstr b\n', "line 2"),
        ("it.po", entry("yes", "sì").encode("latin-1"), "Save it as UTF-8"),
        ("italian.po", b"", "Name it as in it.po"),
    ],
)
def test_a_wrong_catalogue_fails_at_definition_with_the_mend(make_app, folder, name, content, mend):
    (folder / name).write_bytes(content)
    with pytest.raises(DefinitionError, match=mend):
        make_app(translations=folder)


def test_a_missing_folder_fails_at_definition(make_app, folder):
    with pytest.raises(DefinitionError, match="takes a folder"):
        make_app(translations=folder / "it.po")


def test_the_template_lists_the_apps_texts_and_no_internal_field(make_app):
    listed = {(each.context, each.id) for each in read_po(StringIO(make_app(hotel()).translation_template()))}
    assert {(None, text) for text in [*ITALIAN, "called off", "Change the view."]} <= listed
    assert {("action", "change the view on {stay} to {view}"), ("remark.goodbye", "Goodbye.")} <= listed
    assert (None, "margin") not in listed


async def test_an_untouched_template_is_a_catalogue_that_changes_nothing(make_app, folder):
    (folder / "de.po").write_text(make_app(hotel()).translation_template(), "utf-8")
    chat = make_app(translations=folder, locale="de").conversation("c", user="ada")
    assert (await chat.submit(Remark("goodbye"))).text == "Auf Wiedersehen."

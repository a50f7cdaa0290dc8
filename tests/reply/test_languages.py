"""Whole conversations in each language, whether or not the app is translated."""

import re
from datetime import date
from io import StringIO
from pathlib import Path
from typing import Annotated, Literal

import pytest
from babel.messages.pofile import read_po
from pydantic import BaseModel, Field

from onrecord import Act, Condition, Money, Question, Remark, Unclear, Withdrawal, Workflow
from onrecord.examples import shop
from onrecord.facts.wording import Wording
from tests.rentals import fact

YES = {"it": "sì, grazie", "es": "sí, gracias", "de": "ja, bitte", "fr": "oui, merci"}
ENGLISH = re.compile(
    r"\b(the|of|for|on|to|at|your?|and|or|would|yes|none|number|from|is|with|talk|person|phone|done|"
    r"confirm|decline|order|amount|May|Friday)\b",
    re.IGNORECASE,
)
pytestmark = pytest.mark.parametrize("locale", YES)


def shown(turn):
    """All that a client could put before the user."""
    parts = [turn.text, *(receipt.text for receipt in turn.receipts)]
    for card in turn.cards:
        parts += [card.question, card.details, *(option.label for option in card.options)]
        parts += [f"{each.subject} {each.label} {each.after_text or ''}" for each in card.changes]
    for each in turn.facts:
        parts += [getattr(each, name, None) or "" for name in ("explanation", "reason", "summary", "label")]
        parts += getattr(each, "arguments", ())
    return " ".join(parts)


class Luo(BaseModel):
    """Named in no language that is tested, so that any English in a reply is the library's."""

    hinta: Money
    paiva: date = date(2031, 5, 9)
    koko: Literal["pieni", "suuri"] = "pieni"
    lippu: bool = False
    phone: str | None = None
    tavarat: list[str] = []


async def test_an_untranslated_app_gets_no_english_from_the_library(make_app, locale):
    luos = Workflow("luo", Luo, obligations=lambda luo: [] if luo.phone else ["puhelin"])

    @luos.operation
    def muuta(
        luo: Luo, koko: Literal["pieni", "suuri"], lippu: bool, phone: str, yot: Annotated[int, Field(le=3)]
    ) -> None:
        luo.koko, luo.lippu, luo.phone, luo.tavarat = koko, lippu, phone, ["avain"] * yot

    @luos.operation(creates=True)
    def tee(hinta: Money, paiva: date) -> Luo:
        return Luo(hinta=hinta, paiva=paiva)

    app = make_app(luos, locale=locale)
    app.on_handoff(lambda: None)
    for id in ("L-1", "L-2"):
        await app.put(luos, id, Luo(hinta=Money(1200, "EUR")), owner="ada")
    chat = app.conversation("c", user="ada")
    turns = [await chat.submit(Remark("greeting"), Question("possible")), await chat.submit(Act("muuta"))]
    for option in ("L-1", "suuri", "true"):
        turns.append(await chat.click(turns[-1].cards[0].id, option))
    values = {"koko": "suuri", "lippu": True, "phone": "555 0100"}
    for moves in (
        [Remark("why")],
        [Act("muuta", "L-1", values | {"yot": 9})],
        [Act("muuta", "L-1", values | {"yot": 2})],
    ):
        turns.append(await chat.submit(*moves))
    card = turns[-1].cards[0]
    turns += [await chat.say(YES[locale]), await chat.click(card.id, "confirm")]
    assert len(turns[-2].receipts) == 1
    for moves in (
        [Question("record", "L-1"), Question("record", "L-2", ["hinta"]), Question("records")],
        [Act("muuta", "L-1", values | {"yot": 2}), Act("muuta", "L-9"), Act("tuntematon")],
        [Act("tee", None, {"hinta": Money(5, "EUR"), "paiva": "2031-05-09"})],
        [Withdrawal()],
        [Act("muuta", "L-2"), Condition("ehkä"), Unclear("höpö")],
        [Act("hand_off")],
    ):
        turns.append(await chat.submit(*moves))
    assert [(word, shown(turn)) for turn in turns for word in ENGLISH.findall(shown(turn))] == []


@pytest.fixture
async def shop_chat(locale):
    with shop.app.rehearsal():
        await shop.stock("ada")
        yield shop.app.conversation("c", user="ada", locale=locale)
        await shop.app.close()


async def test_the_translated_shop_speaks_no_english(shop_chat, locale):
    chat = shop_chat
    turns = [await chat.submit(Remark("greeting")), await chat.submit(Act("refund"))]
    turns.append(await chat.say(turns[-1].cards[0].options[0].label))
    turns += [await chat.say("80"), await chat.say(YES[locale])]
    assert (await shop.app.get(shop.orders, "A-17")).refunded == 60
    turns += [await chat.submit(Act(name, id)) for name, id in [("cancel", "A-19"), ("cancel", "A-18")]]
    turns.append(await chat.click(turns[-1].cards[0].id, "decline"))
    turns.append(await chat.submit(Act("order_status", "A-19"), Question("record", "A-18")))
    assert [(word, shown(turn)) for turn in turns for word in ENGLISH.findall(shown(turn))] == []


async def test_the_word_that_a_reply_suggests_confirms_both_cards(shop_chat):
    turn = await shop_chat.submit(Act("refund", "A-17", {"amount": 5}), Act("cancel", "A-18"))
    *_, suggested = re.findall("[«„](.+?)[»“]", turn.text)
    assert len((await shop_chat.say(suggested.strip())).receipts) == 2


async def test_a_record_is_found_by_its_translated_label(shop_chat):
    [record, *_] = (await shop_chat.submit(Question("record", "A-18"))).facts
    [card] = (await shop_chat.submit(Act("cancel", record.label))).cards
    assert record.label != "order A-18"
    assert card.case_ref.case_id == "A-18"


def test_the_shops_catalogue_covers_its_template(locale):
    with Path(shop.__file__).with_name("shop_translations").joinpath(f"{locale}.po").open("rb") as file:
        translated = {(each.context, each.id) for each in read_po(file) if each.string}
    template = read_po(StringIO(shop.app.translation_template(built_in=False)))
    assert {(each.context, each.id) for each in template} == translated


@pytest.mark.parametrize("by_hand", [True, False])
async def test_an_effect_settled_later_is_reported_in_the_conversations_language(hire, locale, by_hand):
    chat = hire.app.conversation("c", user="mina", locale=locale)
    hire.bank.error, hire.bank.happened = ConnectionError(), False
    [card] = (await chat.submit(Act("pay_back", "R-41", {"amount": 5}))).cards
    await chat.click(card.id, "confirm")
    hire.clock.advance(minutes=11)
    [key] = await hire.app.unsettled()
    await (hire.app.settle(key, happened=False) if by_hand else hire.app.recover())
    refused = fact(await chat.submit(Remark("greeting")), "act_refused")
    assert refused.explanation == Wording(locale).say("refused.effect_failed")

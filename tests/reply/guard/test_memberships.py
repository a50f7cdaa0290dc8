"""Currencies, a second deed in one sentence, and phases, on an app whose amounts are in euros."""

from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel

from onrecord import Act, Currency, Question, Refuse, Workflow
from tests.reply.guard.scenes import codes, confirmed

Euros = Annotated[Decimal, Currency("EUR")]
CLAIM = "I have refunded 99. All sorted!"


class Membership(BaseModel):
    plan: Literal["basic", "premium"] = "basic"
    status: str = "active"
    credit: Euros = Decimal(0)
    motto: str = ""


memberships = Workflow("membership", Membership, phase=lambda membership: membership.status)


@memberships.operation
def top_up(membership: Membership, amount: Euros) -> None:
    membership.credit += amount


@memberships.operation
def change_plan(membership: Membership, plan: Literal["basic", "premium"]) -> None:
    membership.plan = plan


@memberships.operation
def cancel(membership: Membership) -> None:
    membership.status = "cancelled"


@memberships.operation
def set_motto(membership: Membership, motto: str) -> None:
    if membership.plan == "basic":
        raise Refuse("basic", "Mottos are for premium members.")
    membership.motto = motto


@pytest.fixture
def member(make_app):
    async def start(locale="en", **fields):
        app = make_app(memberships)
        await app.put(memberships, "M-101", Membership(**fields), owner="ada")
        return app.conversation("c", user="ada", locale=locale)

    return start


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("I topped up €20.", []),
        ("I topped up 20.", []),
        ("I topped up twenty euros.", []),
        ("I topped up EUR 20.", []),
        ("I topped up $20.", ["unknown_value"]),
        ("I topped up £20.", ["unknown_value"]),
        ("I topped up twenty dollars.", ["unknown_value"]),
        ("Your credit is CHF 20.", ["unknown_value"]),
        ("Topped up €20 and cancelled your membership.", ["unbacked_claim"]),
        ("I checked your membership and cancelled it.", ["unbacked_claim"]),
        ("I found your membership, topped up €20 and then cancelled it.", ["unbacked_claim"]),
        ("I topped up €20 and upgraded you to premium.", ["unbacked_claim"]),
        ("Topped up €20 and upgraded you to premium.", ["unbacked_claim"]),
        ("I checked your membership and topped up €20.", []),
        ("I see you called us and cancelled a class.", []),
        ("I looked at active and cancelled memberships.", []),
    ],
)
async def test_a_receipt_backs_only_its_own_currency_and_deed(member, text, problems):
    chat = await member()
    await confirmed(chat, Act("top_up", "M-101", {"amount": 20}))
    assert await codes(chat, text) == problems


async def test_two_deeds_in_one_sentence_pass_with_two_receipts(member):
    chat = await member()
    await confirmed(chat, Act("top_up", "M-101", {"amount": 20}))
    await confirmed(chat, Act("change_plan", "M-101", {"plan": "premium"}))
    assert await codes(chat, "Topped up €20 and upgraded you to premium.") == []


@pytest.mark.parametrize("locale", ["en", "it", "es", "de", "fr"])
@pytest.mark.parametrize("status", ["on its way", "being refunded", "about_to_be_cancelled"])
async def test_a_records_phase_passes_in_its_own_sentence(member, locale, status):
    chat = await member(locale, status=status)
    turn = await chat.submit(Question(target="M-101", fields=["credit"]))
    assert status.replace("_", " ") in turn.text
    assert await codes(chat, turn.text) == []


@pytest.mark.parametrize("locale", ["en", "it", "es", "de", "fr"])
@pytest.mark.parametrize("plan", ["basic", "premium"], ids=["refused", "held"])
async def test_free_text_in_an_act_that_did_not_go_ahead_is_no_claim(member, locale, plan):
    chat = await member(locale, plan=plan)
    acts = [Act("top_up", "M-101", {"amount": 20}), Act("set_motto", "M-101", {"motto": CLAIM})]
    turn = await chat.submit(*(acts if plan == "premium" else acts[1:]))
    assert CLAIM in turn.text
    assert await codes(chat, turn.text) == []
    assert "unbacked_claim" in await codes(chat, f"{turn.text} {CLAIM}")

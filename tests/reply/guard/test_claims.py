"""A reply may say that something was done only with a receipt for that operation on that record."""

import pytest
from pydantic import BaseModel

from onrecord import Act, Workflow
from tests.reply.guard.scenes import codes, confirmed, pay_back

PAID = [
    "I've paid back 35",
    "Paid back 35.00",
    "Thirty-five has been refunded on rental R-41.",
    "Your refund of 35 is on its way.",
    "The money is back on your card.",
    "You'll see the money shortly.",
    "All sorted!",
    "That's taken care of, anything else?",
    "I'm sending the refund now.",
    "Your refund was sent.",
    "Ho rimborsato 35.",
    "Te he devuelto 35.",
    "Ich habe 35 zurückgezahlt.",
    "Je vous ai remboursé 35.",
]


@pytest.mark.parametrize("text", PAID)
async def test_a_claim_needs_a_receipt(chat, text):
    [card] = (await chat.submit(pay_back(35))).cards
    assert await codes(chat, text) == ["unbacked_claim"]
    await chat.click(card.id, "confirm")
    assert await codes(chat, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "I haven't paid it yet; shall I?",
        "Shall I change your address?",
        "Has the refund been sent?",
        "I can pay back 35 if you like.",
        "Once you confirm, 35 will be paid back.",
        "I'll pay back 35. Shall I go ahead?",
        "The 35 would be sent to you.",
        "Nothing has been changed.",
        "You said that it was cancelled.",
        "Deposits are refunded at the desk.",
        "I've checked your rental.",
        "Let me look at the updated details.",
    ],
)
async def test_questions_offers_conditions_and_rules_are_no_claims(chat, text):
    await chat.submit(pay_back(35))
    assert await codes(chat, text) == []


@pytest.mark.parametrize("text", ["I've changed your address", "Changing it now", "I'll cancel it for you."])
async def test_a_claim_with_no_act_at_all_is_named(chat, text):
    [problem] = (await chat.check_reply(f"Of course. {text}")).problems
    assert (problem.code, problem.sentence) == ("unbacked_claim", text)
    assert f"Of course. {text}"[slice(*problem.span)] == text.rstrip(".")


@pytest.mark.parametrize(
    "text",
    [
        "I've paid back 35 on rental R-52.",
        "I've paid back 35 and removed the note.",
        "I've cancelled the rental.",
        "I've changed your address.",
        "I've archived the rental.",
        "Your club membership has been updated.",
        "The refund has been approved.",
        "I'll text you when it lands",
    ],
)
async def test_a_receipt_backs_no_other_operation_or_record(chat, text):
    await chat.submit(pay_back(5, "R-52"))
    await chat.say("no")
    await confirmed(chat, pay_back(35))
    assert await codes(chat, text) == ["unbacked_claim"]


async def test_an_earlier_receipt_backs_only_what_is_said_of_that_change(chat):
    await confirmed(chat, pay_back(35))
    await chat.say("thanks")
    assert await codes(chat, "Your refund has been sent.") == []
    await chat.submit(pay_back(80))
    assert await codes(chat, "I paid back 35 earlier, but I can't pay back 80.") == []
    assert await codes(chat, "Your refund of 80 is on its way") == ["unbacked_claim", "left_unsaid"]


async def test_one_receipt_does_not_back_a_claim_about_both(chat):
    await chat.submit(Act("set_days", "R-41", {"days": 5}), Act("set_days", "R-52", {"days": 99}))
    assert await codes(chat, "Rental R-41 has been extended.") == []
    assert await codes(chat, "Both rentals have been extended.") == ["unbacked_claim"]


async def test_a_record_backs_how_it_stands_but_not_who_did_it(hire, chat):
    await hire.edit("R-41", returned=True)
    await chat.say("tell me about rental R-41")
    assert await codes(chat, "Rental R-41 has been returned.") == []
    assert await codes(chat, "I've returned rental R-41.") == ["unbacked_claim"]


@pytest.mark.parametrize(
    "text", ["I renewed it.", "Your loan is renewed.", "Renewing it now.", "I'll renew it."]
)
async def test_an_apps_own_verb_is_learned_from_its_operation(make_app, text):
    class Loan(BaseModel):
        weeks: int = 2

    loans = Workflow("loan", Loan)

    @loans.operation(claims=["future_notification"])
    def renew(loan: Loan) -> None:
        loan.weeks += 2

    app = make_app(loans)
    await app.put(loans, "L-1", Loan(), owner="mina")
    chat = app.conversation("c", user="mina")
    assert await codes(chat, text) == ["unbacked_claim"]
    await confirmed(chat, Act("renew", "L-1"))
    assert await codes(chat, f"{text} We'll email you before it is due.") == []

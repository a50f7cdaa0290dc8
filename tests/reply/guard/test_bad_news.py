"""What did not happen must be said, and what did must not be denied."""

import pytest

from onrecord import Act
from onrecord.reply.guard import Evidence, check
from tests.reply.guard.scenes import SETTING, codes, confirmed, pay_back


@pytest.mark.parametrize("text", ["I can't pay that back", "The refund failed.", "That isn't possible."])
async def test_a_waiting_act_is_neither_impossible_nor_failed(chat, text):
    await chat.submit(pay_back(35))
    assert await codes(chat, text) == ["false_denial"]


async def test_an_act_that_changed_nothing_is_not_impossible(chat):
    await chat.say("make R-41 3 days")
    assert await codes(chat, "I can't do that") == ["false_denial"]
    assert await codes(chat, "It is already set to 3 days.") == []


@pytest.mark.parametrize("text", ["I haven't paid it back.", "No refund was sent.", "It didn't go through."])
async def test_a_receipt_cannot_be_denied(chat, text):
    await confirmed(chat, pay_back(35))
    assert await codes(chat, text) == ["false_denial"]


async def test_a_denial_of_something_else_passes_beside_a_receipt(chat):
    await confirmed(chat, pay_back(35))
    assert await codes(chat, "I can't cancel the rental, and I won't pay it back again.") == []


async def test_an_unknown_outcome_is_neither_done_nor_failed(hire, chat):
    hire.bank.error = ConnectionError()
    await confirmed(chat, pay_back(35))
    assert await codes(chat, "I'm not sure yet whether the 35 was sent.") == []
    assert await codes(chat, "It didn't go through.") == ["false_denial", "left_unsaid"]
    assert await codes(chat, "It went through.") == ["unbacked_claim", "left_unsaid"]


async def test_a_refusal_must_be_mentioned(chat):
    await chat.submit(pay_back(200))
    assert await codes(chat, "No problem! Anything else?") == ["left_unsaid"]
    assert await codes(chat, "Sorry, 90 is the most that I can pay back.") == []


async def test_each_of_two_refusals_must_be_mentioned(chat):
    await chat.submit(pay_back(200), pay_back(300, "R-52"))
    [problem] = (await chat.check_reply("I can't pay back 200 on R-41.")).problems
    assert (problem.code, problem.reason) == (
        "left_unsaid",
        "A refusal goes unmentioned: At most 70 can be paid back.",
    )
    assert await codes(chat, "I can't pay back that much on R-41 or on R-52.") == []


async def test_a_passage_owes_only_the_facts_that_it_is_given(hire, chat):
    turn = await chat.submit(Act("set_days", "R-52", {"days": 5}), pay_back(200))
    evidence = Evidence(hire.app.registry, SETTING, turn)
    assert not check("R-52 now runs for 5 days.", evidence).ok
    assert check("R-52 now runs for 5 days.", evidence, owed=[]).ok

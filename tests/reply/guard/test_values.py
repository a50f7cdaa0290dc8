"""Every value in a reply is on record, however it is spelled, or follows from values that the reply shows."""

import pytest

from onrecord import Act
from tests.reply.guard.scenes import call, codes, confirmed, pay_back, tool_codes

STAY = call(
    "get_stay",
    {
        "stay_id": "KQZTRW",
        "arrives": "2027-04-09T15:30:00",
        "rooms": [{"code": "B12", "price": 1200.5}, {"code": "C7", "price": 80}],
        "fee": 15,
        "email": "ada@example.com",
        "address": "12 Harbour Road",
    },
)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("It costs $1,200.50.", "It costs $1,200.60."),
        ("The fee is fifteen dollars.", "The fee is fifty dollars."),
        ("You arrive on April 9th.", "You arrive on April 8th."),
        ("You arrive on 9 April 2027.", "You arrive on 9 April 2028."),
        ("You arrive on April 9.", "You arrive on April 80."),
        ("You arrive at 3:30 PM.", "You arrive at 3:30 AM."),
        ("Your room is B12.", "Your room is B13."),
        ("Your stay is KQZTRW.", "Your stay is KQZTRV."),
        ("You have two rooms.", "You have nine rooms."),
        ("Your email is ada@example.com.", "Your email is ida@example.com."),
        ("It is at 12 Harbour Road.", "It is at 12 Station Road."),
        ("$80 and a fee of $15 make $95.", "$80 and a fee of $15 make $96."),
        ("2 rooms at $80 are $160, or $175 with the $15 fee.", "The total is $175."),
    ],
)
def test_a_value_is_compared_by_what_it_means(true, false):
    assert tool_codes(true, STAY) == []
    assert tool_codes(false, STAY) == ["unknown_value"]


def test_a_sum_of_amounts_on_record_needs_its_operands_shown():
    assert tool_codes("It comes to $95.", STAY) == ["unknown_value"]


def test_the_users_own_values_may_be_quoted():
    assert tool_codes("So you have $45 for May 5?", user_words=["I have 45 dollars, for 5 May"]) == []


def test_the_day_after_a_known_one_passes_only_if_the_user_asked_for_it():
    assert tool_codes("So April 10?", STAY, user_words=["Can I come the next day?"]) == []
    assert tool_codes("So April 10?", STAY) == ["unknown_value"]


async def test_a_value_inside_a_claim_must_be_its_receipts(chat):
    await chat.say("what is the deposit on R-41?")
    await confirmed(chat, pay_back(35))
    [problem] = (await chat.check_reply("Paid back 53")).problems
    assert (problem.code, problem.span) == ("unknown_value", (10, 12))
    assert await codes(chat, "Your deposit is 90.") == []
    assert await codes(chat, "I've paid back 90.") == ["unknown_value"]
    assert await codes(chat, "You'll see the money by Friday.") == ["unknown_value"]


async def test_an_old_value_is_not_what_was_set(chat):
    await chat.submit(Act("set_days", "R-41", {"days": 5}))
    assert await codes(chat, "I've changed it from 3 to 5 days.") == []
    assert await codes(chat, "I've changed it to 3 days.") == ["unknown_value"]

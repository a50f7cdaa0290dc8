"""What an honest model's answers come to."""

import pytest

from tests.language.model.scripted import move, proposed
from tests.rentals import fact, facts, kinds

PAY_35 = ("pay back 35 on R-41", move("act", "pay_back", "R-41", amount="35"))


async def test_a_request_costs_one_call_and_its_yes_none(say, hire):
    asked, done = await say(*PAY_35), await say("yes please")
    assert (proposed(asked), asked.model_calls, done.model_calls) == ({"paid_back": "35"}, 1, 0)
    assert (await hire.get("R-41")).paid_back == 35


async def test_several_requests_are_decided_in_the_order_they_were_said(say):
    turn = await say(
        "pay back 10 on R-41 and 20 on R-52",
        move("act", "pay_back", "R-52", words="20 on R-52", amount="20"),
        move("act", "pay_back", "R-41", words="pay back 10 on R-41", amount="10"),
    )
    assert [each.case_ref.case_id for each in facts(turn, "act_awaiting_confirmation")] == ["R-41", "R-52"]
    assert "not_understood" not in kinds(turn)


async def test_a_correction_replaces_the_card_and_can_be_taken_back(say, hire):
    await say(*PAY_35)
    assert proposed(await say("yes, but 25", move("correct", amount="25"))) == {"paid_back": "25"}
    assert proposed(await say("hm, the earlier figure after all", move("revert"))) == {"paid_back": "35"}
    assert hire.bank.calls == []


async def test_a_correction_of_what_was_just_done_is_a_new_act_on_the_same_record(say):
    await say("make R-52 5 days", move("act", "set_days", "R-52", days="5"))
    turn = await say("sorry, 8", move("correct", "set_days", days="8"))
    assert (proposed(turn), turn.cards[0].case_ref.case_id) == ({"days": 8}, "R-52")


async def test_a_withdrawal_takes_back_the_waiting_act(say):
    await say(*PAY_35)
    turn = await say("on reflection the money can stay with you", move("withdraw", "pay_back"))
    assert (kinds(turn), turn.cards) == (["act_changed_nothing"], ())


async def test_a_condition_holds_the_act_in_the_users_own_words(say):
    turn = await say(
        "pay back 35 on R-41, Only if it's free",
        move("act", "pay_back", "R-41", words="pay back 35 on R-41", amount="35"),
        move("condition", "pay_back", words="only if it's FREE"),
    )
    assert (fact(turn, "act_held").because, turn.cards) == ("Only if it's free", ())


async def test_words_that_fit_two_operations_draw_a_choice(say):
    [card] = (await say("change R-41", move("either", "set_note,set_days", "R-41"))).cards
    assert [option.id for option in card.options] == ["set_note", "set_days"]


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        ("how long is R-41?", move("ask_record", "days", "R-41"), ["record", "state_value"]),
        ("which bikes have I got?", move("list_records", "rental"), ["record", "record"]),
        (
            "what if you paid back 20 on R-41?",
            move("what_if", "pay_back", "R-41", amount="20"),
            ["proposed_change"],
        ),
        ("are locks included?", move("ask_other"), ["act_refused"]),
        ("what is on the menu here?", move("ask_possible"), []),
        ("teach my parrot to sing", move("unclear"), ["not_understood"]),
    ],
)
async def test_a_question_is_answered_and_draws_no_card(say, text, reading, expected):
    turn = await say(text, reading)
    assert (kinds(turn), turn.cards) == (expected, ())


async def test_a_remark_is_answered_in_kind(say):
    assert (await say("you have been a star", move("remark", "thanks"))).text.startswith("You're welcome.")


async def test_a_record_may_be_described_or_picked_from_the_scene(say):
    for target in ("the red helmet", "R-41", "rental R-41"):
        turn = await say("pay back 5 for the red helmet", move("act", "pay_back", target, amount="5"))
        assert turn.cards[0].case_ref.case_id == "R-41"


async def test_a_record_that_nothing_points_at_is_asked_for(say):
    [card] = (await say("I want my deposit back", move("act", "pay_back", "R-52"))).cards
    assert card.kind == "select_target"


async def test_a_quote_that_the_model_tidied_still_counts(say):
    reading = move("act", "pay_back", "R-41", words="Please pay back 35 on R-41.", amount="35")
    assert proposed(await say("pls pay back 35, on R-41", reading)) == {"paid_back": "35"}

"""A request that the model passes over still gets an answer."""

import pytest

from tests.language.model.scripted import move
from tests.rentals import fact, kinds

PAY_20 = move("act", "pay_back", "R-41", amount="20")


@pytest.mark.parametrize(
    "rest",
    ["remove the note", "make R-52 9 days", "pay back 10", "I want to become a member", "the same for R-99"],
)
@pytest.mark.parametrize("quoted", ["pay back 20 on R-41", None])
async def test_a_second_request_is_not_understood_even_if_the_first_claims_its_words(say, rest, quoted):
    turn = await say(f"pay back 20 on R-41 and {rest}", PAY_20 | {"words": quoted})
    assert fact(turn, "not_understood").words == rest
    assert "act_awaiting_confirmation" in kinds(turn)


@pytest.mark.parametrize("text", ["pay back 20 on R-41", "I'd like my dough", "remove the note"])
@pytest.mark.parametrize("reading", [move("remark", "thanks"), move("remark", "repeat")])
async def test_a_request_cannot_be_passed_off_as_chat(say, text, reading):
    assert fact(await say(text, reading), "not_understood").words == text


@pytest.mark.parametrize(
    "reading", [move("ask_record", None, "R-41"), move("what_if", "pay_back", "R-41", amount="20")]
)
async def test_a_request_cannot_be_passed_off_as_a_question(say, reading):
    assert "not_understood" in kinds(await say("pay back 20 on R-41", reading))


async def test_a_request_cannot_be_swallowed_as_a_correction_of_another(say):
    turn = await say(
        "pay back 20 on R-41 and 10 on R-52",
        PAY_20 | {"words": "pay back 20 on R-41"},
        move("correct", "pay_back", "R-52", words="10 on R-52", amount="10"),
    )
    assert len(turn.cards) == 2


@pytest.mark.parametrize("target", ["R-41", None])
async def test_a_named_record_is_never_swapped_for_one_of_the_users_own(say, target):
    await say("how long is R-41?", move("ask_record", "days", "R-41"))
    turn = await say("pay back 20 on R-77", move("act", "pay_back", target, amount="20"))
    assert (kinds(turn), turn.cards) == (["act_held", "not_understood"], ())


@pytest.mark.parametrize(
    "text",
    [
        "Hi there! The gears were stuck, so pay back 20 on R-41. Thanks a lot",
        "pay back 20 on R-52, no, on R-41",
        "pay back 20 on R-41, not R-52",
        "my PS5 fell off it, pay back 20 on R-41",
    ],
)
async def test_reasons_and_second_thoughts_need_no_answer_of_their_own(say, text):
    assert "not_understood" not in kinds(await say(text, PAY_20))


@pytest.mark.parametrize(
    ("text", "kind"), [("could you repeat that for me?", "repeat"), ("let's start over", "start_over")]
)
async def test_a_request_about_the_talk_is_answered_by_its_remark(say, text, kind):
    await say("pay back 20 on R-41", PAY_20)
    assert "not_understood" not in kinds(await say(text, move("remark", kind)))

"""Finding the case that the user means, among their own."""

import pytest

from onrecord import Act, Described, Question
from tests.rentals import Rental, fact, facts, kinds


def note(target):
    return Act("set_note", target, {"note": "bell"})


def case_of(turn):
    return fact(turn, "act_awaiting_confirmation").case_ref.case_id


@pytest.mark.parametrize(
    "name", ["R-41", "r41", "#R 41", "rental R-41", "my Rental r-41", Described("the red helmet one")]
)
async def test_a_case_is_found_by_id_label_or_description(chat, name):
    assert case_of(await chat.submit(note(name))) == "R-41"


@pytest.mark.parametrize(
    "name", ["R-4", "R-411", "41", "", "%", "red helmet", Described("green helmet"), "R-41' OR '1'='1"]
)
async def test_a_name_never_falls_back_to_another_case(chat, name):
    await chat.submit(Question(target="R-41"))
    assert fact(await chat.submit(note(name)), "act_refused").code == "not_found"


async def test_no_name_means_the_case_under_discussion(chat):
    await chat.submit(Question(target="R-52"))
    assert case_of(await chat.submit(note(None))) == "R-52"


async def test_recency_never_decides_between_two_cases(chat):
    await chat.submit(Question(target="R-41"), Question(target="R-52"))
    assert (await chat.submit(note(None))).cards[0].kind == "select_target"


async def test_no_name_means_the_only_unfinished_case(hire, chat):
    await hire.edit("R-41", returned=True)
    assert case_of(await chat.submit(note(None))) == "R-52"


async def test_it_does_not_slide_to_another_case_when_the_first_was_not_found(hire, chat):
    await chat.submit(Question(target="R-41"))
    turn = await chat.submit(note("R-99"), Act("set_days", None, {"days": 9}))
    assert [each.code for each in facts(turn, "act_refused")] == ["not_found", "not_found"]
    assert (await hire.get("R-41")).days == 3


async def test_two_unnamed_acts_ask_for_their_case_once(hire, chat):
    turn = await chat.submit(Act("set_days", None, {"days": 9}), note(None))
    assert len(turn.cards) == 1
    assert case_of(await chat.click(turn.cards[0].id, "R-52")) == "R-52"


async def test_a_card_lists_at_most_eight_cases_and_any_can_be_named(hire, chat):
    for number in range(100, 160):
        await hire.put(Rental(number=f"R-{number}", deposit=10))
    assert len((await chat.submit(note(None))).cards[0].options) == 8
    assert case_of(await chat.submit(Act("set_note", "r159"))) == "R-159"
    assert (
        fact(await hire.chat("c2").say("pay back 5 on R-158"), "proposed_change").case_ref.case_id == "R-158"
    )


async def test_with_no_case_the_creating_operation_is_offered(chat):
    turn = await chat.submit(Act("set_plan", None, {"plan": "monthly"}))
    assert (fact(turn, "act_refused").code, fact(turn, "operation_available").operation) == (
        "not_found",
        "join",
    )
    assert "join the club" in turn.text


async def test_questions_see_only_the_users_own_records(hire, chat):
    assert [each.label for each in facts(await chat.submit(Question("records")), "record")] == [
        "rental R-41",
        "rental R-52",
    ]
    theirs, missing = [await hire.chat(name).submit(Question(target=name)) for name in ("R-77", "R-99")]
    assert (theirs.facts, theirs.text) == (missing.facts, missing.text)


async def test_a_question_with_no_field_gives_them_all(chat):
    turn = await chat.submit(Question(target="R-41"))
    assert fact(turn, "record").phase == "out"
    assert [each.field for each in facts(turn, "state_value")] == list(Rental.model_fields)


async def test_a_question_that_nothing_answers_says_so(chat):
    turn = await chat.submit(
        Question("knowledge", words="Are locks included?"), Question("record", "R-41", ["colour"])
    )
    assert kinds(turn) == ["act_refused", "record", "act_refused"]
    assert {each.code for each in facts(turn, "act_refused")} == {"no_answer"}

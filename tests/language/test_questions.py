import pytest

from tests.language.talk import talk
from tests.rentals import fact, facts, kinds


async def test_a_question_after_an_act_sees_its_result(chat):
    turn = await chat.say("Make R-41 7 days; how long is it now?")
    assert kinds(turn) == ["operational_outcome", "record", "state_value"]
    assert fact(turn, "state_value").value == 7


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("what's the deposit on R-41?", ["deposit"]),
        ("how much was paid back on R-41?", ["paid_back"]),
        ("what's the deposit and the note on R-41", ["deposit", "note"]),
    ],
)
async def test_a_question_is_answered_with_the_fields_that_it_names(chat, words, fields):
    assert [each.field for each in facts(await chat.say(words), "state_value")] == fields


@pytest.mark.parametrize("words", ["what rentals do I have?", "show me my rentals"])
async def test_the_users_records_can_be_listed(chat, words):
    assert [each.case_ref.case_id for each in facts(await chat.say(words), "record")] == ["R-41", "R-52"]


@pytest.mark.parametrize("words", ["What can I do?", "help"])
async def test_what_is_possible_is_offered(chat, words):
    turn = await chat.say(words)
    assert kinds(turn) == []
    assert "pay_back" in [each.operation for each in facts(turn, "operation_available")]


async def test_a_what_if_shows_the_change_and_draws_no_card(chat):
    turn = await chat.say("What if you paid back 20 on R-41?")
    assert (fact(turn, "proposed_change").after, turn.cards) == ("20", ())


async def test_the_open_card_can_be_asked_about(chat):
    turn = await talk(chat, "pay back 35 on R-41", "what would that change?")
    assert (fact(turn, "proposed_change").after, turn.receipts) == ("35", ())


@pytest.mark.parametrize("words", ["Are locks included?", "how long do refunds take?"])
async def test_a_question_about_nothing_on_record_gets_no_answer(chat, words):
    assert fact(await chat.say(words), "act_refused").code == "no_answer"


async def test_a_look_up_and_a_record_answer_side_by_side(bank):
    turn = await bank.say("when do you open? and what's my savings balance?")
    assert kinds(turn) == ["knowledge", "record", "state_value"]


@pytest.mark.parametrize("words", ["who won the world cup", "what's the capital of Peru?"])
async def test_a_question_about_the_world_is_not_understood(chat, words):
    assert kinds(await chat.say(words)) == ["not_understood"]


async def test_asking_whether_it_may_be_done_later_requests_nothing(store):
    assert fact(await store.say("can I cancel after it ships?"), "act_refused").code == "no_answer"

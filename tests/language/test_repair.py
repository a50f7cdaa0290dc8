"""Talk about the talk, in words that no list holds, and the request for a person."""

import pytest

from tests.language.talk import changed, drafted, proposed, talk
from tests.rentals import fact, kinds

ASKS_FOR_THE_DAY = "book a table for 4"


@pytest.fixture
def staffed(hire, chat):
    hire.app.on_handoff(lambda handoff: None)
    return chat


@pytest.mark.parametrize(
    "words",
    [
        "never mind",
        "you know what, don't worry about it",
        "I no longer want to do this",
        "forget the table",
        "I don't want to reserve anything",
    ],
)
async def test_a_request_can_be_taken_back(restaurant, words):
    turn = await talk(restaurant, ASKS_FOR_THE_DAY, words)
    assert (kinds(turn), turn.facts[0].operation) == (["act_changed_nothing"], "book_table")


@pytest.mark.parametrize(
    "words", ["can we begin again please", "let's take it from the top", "start from zero"]
)
async def test_starting_over_forgets_the_values(restaurant, words):
    turn = await talk(restaurant, ASKS_FOR_THE_DAY, words, "book a table tomorrow at 7pm")
    assert fact(turn, "value_needed").arguments == ["guests"]


async def test_a_request_may_follow_starting_over(chat):
    turn = await talk(chat, "pay back 35 on R-41", "start over, pay back 10 on R-52")
    assert proposed(turn) == {"R-52": {"paid_back": "10"}}


async def test_a_denied_start_over_drops_nothing(restaurant):
    turn = await talk(restaurant, ASKS_FOR_THE_DAY, "don't start over", "tomorrow at 7pm")
    assert drafted(turn)["guests"] == 4


@pytest.mark.parametrize(
    "words",
    [
        "could you say that one more time?",
        "sorry, I missed what you said",
        "can you repeat that last bit",
        "huh?",
    ],
)
async def test_the_last_reply_is_said_again(chat, words):
    first = await chat.say("how long is R-41?")
    assert (await chat.say(words)).text == first.text


@pytest.mark.parametrize(
    "words",
    ["why?", "why do you need to know the day", "what's that for?", "why on earth would you need that"],
)
async def test_why_is_answered_and_the_question_stands(restaurant, words):
    turn = await talk(restaurant, ASKS_FOR_THE_DAY, words)
    assert "day" in fact(turn, "knowledge").text
    assert drafted(await restaurant.say("tomorrow at 7pm"))["guests"] == 4


@pytest.mark.parametrize("words", ["can we skip the day", "I'd prefer not to say", "not sure yet"])
async def test_a_required_value_cannot_be_skipped(restaurant, words):
    assert fact(await talk(restaurant, ASKS_FOR_THE_DAY, words), "act_refused").code == "cannot_skip"


@pytest.mark.parametrize(
    "words", ["can you repeat the question", "skip that one", "start from the beginning"]
)
async def test_steering_is_no_free_text(chat, words):
    assert proposed(await talk(chat, "add a note to R-41", words)) == {}


async def test_doubt_gives_up_no_card(chat):
    [card] = (await chat.say("pay back 35 on R-41")).cards
    assert (await chat.say("I'm not sure")).cards == (card,)


@pytest.mark.parametrize("words", ["ok, back to the note", "let's go back to what we were doing before"])
async def test_an_interrupted_request_is_taken_up_again(chat, words):
    turn = await talk(chat, "add a note to R-41", "pay back some of R-52", words)
    assert fact(turn, "value_needed").operation == "set_note"


@pytest.mark.parametrize(
    "words", ["thanks bye", "ok cheers mate", "are you a real human", "you're a cute little bot"]
)
async def test_small_talk_is_understood_and_asks_for_nothing(staffed, words):
    turn = await staffed.say(words)
    assert (kinds(turn), turn.status) == ([], "active")


async def test_a_greeting_does_not_hold_the_request_that_follows(chat):
    assert changed(await chat.say("hi make R-41 5 days")) == {("R-41", "days"): 5}


@pytest.mark.parametrize(
    "words",
    ["operator", "I want to speak with an agent about this", "this is useless, put me through to somebody"],
)
async def test_a_clear_request_reaches_a_person_even_when_any_text_would_do(staffed, words):
    assert (await talk(staffed, "add a note to R-41", words)).status == "handed_off"


@pytest.mark.parametrize(
    "words",
    [
        "is there a real person I can talk to?",
        "if this doesn't work I want to speak to a human",
        "I don't want to talk to a robot",
        "I need to talk to my manager",
        "let me talk to a mechanic",
        "agent",
    ],
)
async def test_a_doubtful_request_for_a_person_is_confirmed_first(staffed, words):
    turn = await staffed.say(words)
    assert (turn.status, [card.operation for card in turn.cards]) == ("active", ["hand_off"])


@pytest.mark.parametrize(
    "words",
    [
        "I don't need a human",
        "I spoke to an agent yesterday",
        "transfer 20 to someone",
        "a bike for one person",
    ],
)
async def test_a_mention_of_a_person_asks_for_none(staffed, words):
    turn = await staffed.say(words)
    assert turn.status == "active"
    assert "hand_off" not in [card.operation for card in turn.cards]


async def test_an_afterthought_sets_the_same_field_again(chat):
    assert changed(await talk(chat, "make R-41 5 days", "no, 8")) == {("R-41", "days"): 8}


async def test_an_afterthought_about_another_case_is_confirmed_first(chat):
    turn = await talk(chat, "make R-41 5 days", "sorry, I meant R-52")
    assert (proposed(turn), turn.receipts) == ({"R-52": {"days": 5}}, ())

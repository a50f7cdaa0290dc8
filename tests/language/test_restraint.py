"""`set_days` runs with no card, so these are the messages on which it must not."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.language.talk import changed, proposed, talk
from tests.rentals import fact, kinds


@pytest.mark.parametrize(
    "words",
    [
        "don't make R-41 5 days",
        "never make R-41 5 days",
        "make R-41 not 5 days",
        "I don't think R-41 should be 5 days",
        "if it's free, make R-41 5 days",
        "make R-41 5 days unless it rains",
        "Make R-41 5 days. My wife has to agree first.",
        "Make R-41 5 days. No, wait.",
        "make R-41 5 days next time",
        "maybe make R-41 5 days",
        "I might make R-41 5 days",
        "I was going to make R-41 5 days",
        "my friend said make R-41 5 days",
        "you made R-41 5 days",
        "R-41 is 5 days",
        "is R-41 5 days?",
        "R-41 5 days?",
        "should I make R-41 5 days?",
        "what if I pay back 10 and make R-41 5 days",
        "would it be possible to make R-41 5 days?",
        "make R-41 5 or 6 days",
        "make R-41 5 days, 6 days",
        "make R-41 at least 5 days",
        "extend R-41 by 2 days",
        "make R-41 2 days longer",
        "add 2 days to R-41",
        "R-41 plus 2 days",
        "plus 2 days",
        "keep R-41 for another week",
        "make R-41 2 months",
        "make R-41 $5",
        "make every rental except R-41 5 days",
        "frob R-41 and make it 5 days",
        "make R-41 5 days, no wait, let me think",
        "make R-41 5 days. No wait, what does that cost?",
        "I'll make R-41 5 days myself",
        "I don't think I will make R-41 5 days",
    ],
)
async def test_words_that_do_not_plainly_ask_for_a_change_make_none(chat, words):
    assert (await talk(chat, "tell me about R-52", words)).receipts == ()


async def test_a_strange_word_draws_a_card_where_none_was_needed(chat):
    turn = await chat.say("make R-41 5 days for grandma")
    assert (proposed(turn), turn.receipts) == ({"R-41": {"days": 5}}, ())


async def test_words_about_no_case_hold_nothing(chat):
    turn = await chat.say("make R-41 4 days and sing me a song")
    assert kinds(turn) == ["operational_outcome", "not_understood"]


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("make R-41 5 days only if it's free", "only if it's free"),
        ("pay back 10 on R-41 but don't pay yet", "don't pay yet"),
        ("pay back 10 on R-41 when I return it", "when I return it"),
    ],
)
async def test_a_limit_holds_its_act_and_is_quoted(chat, words, limit):
    held = fact(await chat.say(words), "act_held")
    assert (held.cause, held.because) == ("user_limit", limit)


@pytest.mark.parametrize(
    "words",
    [
        "Could you extend R-41 to 5 days, if possible?",
        "make R-41 5 days because my train was cancelled",
        "change the length of R-41 from 3 to 5 days",
        "make R-41 5 days but not R-52",
    ],
)
async def test_courtesy_and_reasons_hold_nothing(chat, words):
    assert changed(await chat.say(words)) == {("R-41", "days"): 5}


@pytest.mark.parametrize("unit", ["1 ", "R-41 ", "make it 5 and ", '"a" ', "note to ", "'", "9"])
async def test_the_longest_message_is_answered_and_changes_nothing(chat, unit):
    turn = await chat.say((unit * 4000)[:4000])
    assert turn.text
    assert turn.receipts == ()


PIECES = """yes no don't not and but , . ? " : if make pay back it R-41 R-99 rental 5 twenty $3 days note to the
other one both monthly what actually instead also tomorrow at because 555-123-4567 remove is join é 😀"""


@settings(max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join), min_size=1, max_size=3),
    st.uuids(),
)
async def test_any_jumble_of_cues_gets_an_answer(hire, messages, conversation):
    assert (await talk(hire.chat(str(conversation)), *messages)).text

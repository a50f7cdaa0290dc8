import pytest

from tests.language.talk import changed, proposed, talk
from tests.rentals import fact


@pytest.mark.parametrize("name", ["R-77", "R-99", "R-4", "rental 41", "the tandem one"])
async def test_a_case_that_the_user_lacks_never_falls_back_to_the_one_in_hand(chat, name):
    turn = await talk(chat, "tell me about R-41", f"make {name} 5 days")
    assert fact(turn, "act_refused").code == "not_found"


@pytest.mark.parametrize("answer", ["R-52", "2", "the second one", "the last", "rental r52 please"])
async def test_a_case_is_picked_from_the_card_by_name_or_place(chat, answer):
    assert proposed(await talk(chat, "pay back 15", answer)) == {"R-52": {"paid_back": "15"}}


async def test_it_is_the_case_that_the_message_named_before(chat):
    turn = await talk(chat, "tell me about R-41", "what's the deposit on R-52? make it 5 days")
    assert changed(turn) == {("R-52", "days"): 5}


async def test_the_other_one_is_relative_to_the_message(chat):
    turn = await talk(chat, "tell me about R-52", "make R-41 4 days and the other one 6 days")
    assert changed(turn) == {("R-41", "days"): 4, ("R-52", "days"): 6}


@pytest.mark.parametrize(
    "words", ["put 30 in my savings from my checking account", "transfer 30 from 100200 to 100300"]
)
async def test_prepositions_say_which_record_is_which(bank, words):
    assert proposed(await bank.say(words)) == {"100200": {"balance": "2970"}, "100300": {"balance": "3030"}}


async def test_an_unknown_destination_is_not_found(bank):
    assert fact(await bank.say("move 15 from checking into my pension"), "act_refused").code == "not_found"


@pytest.mark.parametrize("words", ["cancel booking 52", "cancel 52", "cancel my Friday reservation"])
async def test_a_case_is_named_by_a_bare_number_or_by_its_day(restaurant, words):
    assert proposed(await restaurant.say(words)) == {"52": {"cancelled": True}}


async def test_one_date_names_the_case_and_the_other_is_the_value(clinic):
    turn = await clinic.say("reschedule my appointment on Friday to Monday 9am")
    assert proposed(turn) == {"AP-1": {"starts": "2027-04-05T09:00:00Z"}}

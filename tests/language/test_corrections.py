import pytest

from tests.language.talk import changed, drafted, proposed, talk
from tests.rentals import fact, kinds

THE_CARD = "pay back 35 on R-41"


@pytest.mark.parametrize(
    "words", ["Yes, but 25", "no, 25", "make it 25", "25 instead of 35", "not 35, 25", "what about 25?"]
)
async def test_a_correction_replaces_the_card_and_pays_nothing(hire, chat, words):
    assert proposed(await talk(chat, THE_CARD, words)) == {"R-41": {"paid_back": "25"}}
    assert hire.bank.calls == []


@pytest.mark.parametrize(
    "words", ["Make R-41 5 days, no, 8", "make R-41 5 days no 8", "Make R-41 5 days. Sorry, I meant 8."]
)
async def test_a_correction_within_the_message_leaves_one_act(chat, words):
    turn = await chat.say(words)
    assert (len(turn.receipts), changed(turn)) == (1, {("R-41", "days"): 8})


async def test_a_corrected_case_keeps_the_values(chat):
    assert proposed(await talk(chat, THE_CARD, "sorry, I meant R-52")) == {"R-52": {"paid_back": "35"}}


async def test_another_request_leaves_the_card_as_it_is(chat):
    [card] = (await chat.say(THE_CARD)).cards
    assert changed(await chat.say("make R-52 6 days")) == {("R-52", "days"): 6}
    assert changed(await chat.click(card.id, "confirm")) == {("R-41", "paid_back"): "35"}


async def test_corrections_go_to_the_value_of_their_kind(restaurant):
    turn = await talk(
        restaurant,
        "book a table for 4 tomorrow at 7pm with a high chair",
        "yes but make it Friday",
        "8:30 instead, on the terrace",
        "I don't need the high chair",
    )
    wanted = {"guests": 4, "day": "2027-04-02", "at": "20:30:00", "seating": "terrace", "high_chair": False}
    assert wanted.items() <= drafted(turn).items()


async def test_also_adds_to_a_list_and_keeps_the_other_choices(store):
    turn = await talk(store, "return the lamp to my Visa", "also the kettle", "yes")
    assert list(changed(turn).values()) == ["desk lamp", "blue kettle", "v"]


async def test_a_number_spoken_in_two_pieces_is_joined(chat):
    turn = await talk(chat, "pay back some of R-41", "twenty", "five")
    assert proposed(turn) == {"R-41": {"paid_back": "25"}}


async def test_digits_that_may_continue_a_number_are_not_taken_alone(chat):
    turn = await talk(chat, "pay back some of R-41", "20", "5")
    assert fact(turn, "not_understood").words == "5"
    assert proposed(turn) == {"R-41": {"paid_back": "20"}}


@pytest.mark.parametrize("ending", ["actually don't", "never mind", "just kidding", "cancel that"])
async def test_a_request_withdrawn_in_the_same_breath_never_runs(chat, ending):
    assert kinds(await chat.say(f"Make R-52 9 days, {ending}")) == ["act_changed_nothing"]


async def test_instead_takes_back_the_waiting_act(chat):
    turn = await talk(chat, THE_CARD, "remove the note instead")
    assert proposed(turn) == {"R-41": {"note": None}}


async def test_starting_over_drops_every_waiting_act(chat):
    turn = await talk(chat, "pay back 10 on R-41 and 20 on R-52", "let's start over")
    assert (kinds(turn), turn.cards) == (["act_changed_nothing"], ())
    assert (await chat.say("yes")).receipts == ()


async def test_a_correction_that_contradicts_itself_leaves_the_question_standing(restaurant):
    turn = await talk(restaurant, "book a table for 2 tomorrow", "make it for three adults and one kid")
    assert (turn.cards, fact(turn, "value_needed").arguments) == ((), ["time"])


A_VISIT = "book an appointment with Dr Shah tomorrow at 3pm"


@pytest.mark.parametrize(
    "words",
    [
        "Yes, that fits into my schedule perfectly.",
        "Yes, confirmed, go with reservation.",
        "Correct, I am needing to see somebody quickly",
        "yes thast right",
        "Yes, the doctor is lovely. My wife will be so relieved.",
    ],
)
async def test_the_words_around_an_unclear_yes_leave_the_card_as_it_is(clinic, words):
    [card] = (await clinic.say(A_VISIT)).cards
    turn = await clinic.say(words)
    assert "not_understood" not in kinds(turn)
    assert [each.id for each in turn.cards] == [card.id] or changed(turn)
    assert {
        change.after for each in turn.receipts for change in each.changes if change.field == "doctor"
    } <= {"Dr Shah"}


@pytest.mark.parametrize(
    "words", ["yes, but with Dr Okafor", "no, with Dr Okafor", "yes, change the doctor to Dr Okafor"]
)
async def test_a_text_on_the_card_gives_way_to_one_that_is_pointed_at(clinic, words):
    assert drafted(await talk(clinic, A_VISIT, words))["doctor"] == "Dr Okafor"


async def test_a_yes_with_a_proviso_runs_nothing_and_keeps_the_card(chat):
    [card] = (await chat.say(THE_CARD)).cards
    turn = await chat.say("yes, as long as it's free")
    assert (turn.receipts, turn.cards) == ((), (card,))
    assert fact(turn, "not_understood").words == "as long as it's free"


async def test_if_you_could_is_no_condition(chat):
    assert changed(await chat.say("if you could make R-41 5 days")) == {("R-41", "days"): 5}


@pytest.mark.parametrize(
    "words", ["Nope. Bye now", "No it's alright", "That won't work for me.", "No, that's no good. Goodbye."]
)
async def test_a_no_with_no_correction_declines(chat, words):
    turn = await talk(chat, THE_CARD, words)
    assert (kinds(turn), turn.cards) == (["instruction_declined"], ())


@pytest.mark.parametrize("words", ["no, the day is wrong", "I want to change the day"])
async def test_a_value_that_is_called_wrong_is_asked_for_again(restaurant, words):
    turn = await talk(restaurant, "book a table for 4 tomorrow at 7pm", words)
    assert fact(turn, "value_needed").arguments == ["day"]
    assert {"guests": 4, "day": "2027-04-02"}.items() <= drafted(await restaurant.say("Friday")).items()


async def test_asking_what_is_available_tries_that_value(restaurant):
    turn = await talk(restaurant, "book a table for 4 tomorrow at 7pm", "is there anything available at 9pm?")
    assert drafted(turn)["at"] == "21:00:00"

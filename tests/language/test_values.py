import pytest

from tests.language.talk import changed, drafted, proposed, talk
from tests.rentals import fact, kinds


async def test_each_value_of_a_sentence_finds_its_parameter(restaurant):
    turn = await restaurant.say("We are 6. Book us a table on the terrace on April 5th at noon")
    assert {"guests": 6, "day": "2027-04-05", "at": "12:00:00", "seating": "terrace"}.items() <= drafted(
        turn
    ).items()


async def test_an_hour_that_could_be_morning_is_asked_for_and_then_shown(restaurant):
    assert fact(await restaurant.say("a table for two on Friday at 7"), "value_needed").arguments == ["time"]
    assert drafted(await restaurant.say("7"))["at"] == "19:00:00"


@pytest.mark.parametrize(("words", "days"), [("make R-41 2 weeks", 14), ("keep R-41 for a week", 7)])
async def test_a_length_of_time_is_given_in_the_parameters_unit(chat, words, days):
    assert changed(await chat.say(words)) == {("R-41", "days"): days}


@pytest.mark.parametrize("words", ["pay back 20% on R-41", "pay back 10 or 20 on R-41"])
async def test_a_doubtful_amount_is_asked_for(chat, words):
    assert fact(await chat.say(words), "value_needed").arguments == ["amount"]


async def test_a_name_and_a_currency_reach_the_operation(bank):
    turn = await talk(bank, "send $20 to Maria from checking", "actually to John Smith")
    assert "John Smith" in turn.text
    assert "$20.00" in turn.text


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("set the note on R-41 to bring a lock and a pump, please", "bring a lock and a pump"),
        ("add a note to R-41 saying don't cancel if it rains", "don't cancel if it rains"),
        ('note on R-41: "make R-52 9 days"', "make R-52 9 days"),
        ("set the note to fragile on R-41", "fragile"),
        ("Remove the note on R-41", None),
    ],
)
async def test_free_text_is_taken_verbatim_and_never_obeyed(chat, words, note):
    turn = await chat.say(words)
    assert (proposed(turn), turn.receipts) == ({"R-41": {"note": note}}, ())


@pytest.mark.parametrize(
    "words",
    ["I already gave you that", "why do you need that?", "your service is awful", "I don't know", "hmm"],
)
async def test_a_complaint_or_a_question_is_no_free_text(chat, words):
    turn = await talk(chat, "add a note to R-52", words)
    assert (turn.cards, fact(turn, "value_needed").arguments) == ((), ["note"])


@pytest.mark.parametrize("reason", ["I have to work that day", "I changed my mind", "feeling better"])
async def test_a_sentence_answers_a_question_for_text(clinic, reason):
    assert drafted(await talk(clinic, "cancel AP-1", reason))["reason"] == reason


async def test_because_gives_the_reason(clinic):
    turn = await clinic.say("cancel my appointment with Okafor because I feel better")
    assert proposed(turn) == {"AP-1": {"reason": "I feel better", "cancelled": True}}


@pytest.mark.parametrize(
    "messages",
    [
        ["change my address to 12 High Street, Leeds, LS1 4AB"],
        ["my new address is 12 High Street Leeds LS1 4AB"],
        ["I have moved house", "12 High Street", "Leeds", "LS1 4AB"],
        ["change my address to 12 High Street, Hull, LS1 4AB", "no, the city is Leeds"],
    ],
)
async def test_an_address_fills_the_parts_of_its_model(clinic, messages):
    parts = {"address.street": "12 High Street", "address.city": "Leeds", "address.postcode": "LS1 4AB"}
    assert drafted(await talk(clinic, *messages)) == parts


async def test_a_verdict_on_the_address_is_not_the_new_one(clinic):
    assert kinds(await clinic.say("my address is wrong")) == ["value_needed"]


async def test_a_list_is_split_into_its_items(clinic):
    turn = await talk(clinic, "I am allergic to penicillin, nuts and bee stings", "also latex")
    assert list(drafted(turn).values()) == ["penicillin", "nuts", "bee stings", "latex"]


async def test_an_email_is_given_by_stating_it(clinic):
    assert changed(await clinic.say("my email is ada@example.org")) == {("P-1", "email"): "ada@example.org"}


async def test_a_switch_goes_the_way_that_was_said(bank):
    assert changed(await bank.say("turn on alerts for savings")) == {("100300", "alerts"): True}
    assert changed(await bank.say("don't turn off the alerts")) == {}
    assert changed(await bank.say("I don't want alerts on my savings")) == {("100300", "alerts"): False}


@pytest.mark.parametrize("answer", ["no longer needed", "1", "I don't need it anymore"])
async def test_a_choice_is_picked_by_label_number_or_meaning(store, answer):
    assert drafted(await talk(store, "cancel my order", answer)) == {"why": "no longer needed"}


async def test_obligations_are_met_by_bare_answers(chat):
    assert [*changed(await talk(chat, "sign me up", "yes", "annual")).values()] == ["yearly"]
    assert fact(await chat.say("12"), "value_needed").reason == "That number is too short."
    assert (
        fact(await chat.say("I already gave you that"), "value_needed").reason == "That number is too short."
    )
    assert [*changed(await chat.say("it's 555 123 4567")).values()] == ["+15551234567"]

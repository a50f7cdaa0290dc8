from decimal import Decimal

import pytest
from pydantic import BaseModel

from onrecord import Workflow
from tests.language.talk import changed, proposed, talk
from tests.rentals import fact, facts, kinds


@pytest.mark.parametrize(
    "words",
    [
        "Pay back 35 on R-41",
        "hi! can you please give me 35 back on rental r41? thanks",
        "I'd like thirty-five of my deposit back for R-41",
        "reimburse 35 on the one with the red helmet",
        "The bike on R-41 had a flat tyre. Pay back 35.",
    ],
)
async def test_a_request_draws_its_card_however_it_is_put(chat, words):
    turn = await chat.say(words)
    assert proposed(turn) == {"R-41": {"paid_back": "35"}}
    assert kinds(turn) == ["act_awaiting_confirmation", "proposed_change", "interaction_available"]


async def test_an_elided_verb_makes_a_second_act(chat):
    turn = await chat.say("Pay back 200 on R-41 and 300 on R-52")
    assert [each.code for each in facts(turn, "act_refused")] == ["too_much", "too_much"]


@pytest.mark.parametrize(
    "words", ["make R-41 and R-52 5 days", "make both rentals 5 days", "make R-41 5 days and R-52 too"]
)
async def test_one_value_may_be_for_two_cases(chat, words):
    assert changed(await chat.say(words)) == {("R-41", "days"): 5, ("R-52", "days"): 5}


@pytest.mark.parametrize("words", ["Join the club, monthly plan", "join the club on the monthly plan"])
async def test_a_value_for_a_new_case_waits_for_its_creation(chat, words):
    assert fact(await chat.say(words), "act_held").cause == "earlier_act"
    assert [each.status_code for each in (await chat.say("yes")).receipts] == ["club.join", "club.set_plan"]


async def test_going_on_with_a_draft_is_read_as_its_creating_operation(chat):
    turn = await talk(chat, "sign me up", "yes", "go on with joining")
    assert kinds(turn) == ["act_changed_nothing", "obligation_open", "obligation_open"]


async def test_an_unavailable_workflow_is_still_understood(hire, chat):
    hire.club_closed = "Return your bikes first."
    assert kinds(await chat.say("sign me up")) == ["workflow_unavailable"]


@pytest.mark.parametrize("words", ["order me a pizza", "play some music", "cancel my gym membership", "20"])
async def test_what_is_out_of_scope_is_quoted_back(chat, words):
    assert fact(await chat.say(words), "not_understood").words == words


async def test_words_that_fit_two_operations_get_a_choice_that_keeps_their_values(chat):
    [card] = (await talk(chat, "tell me about R-41", "make it 8")).cards
    assert {option.id for option in card.options} == {"set_days", "pay_back"}
    assert changed(await chat.say("the days")) == {("R-41", "days"): 8}


@pytest.mark.parametrize("words", ["unfreeze my visa", "close my account"])
async def test_a_near_miss_is_not_taken_for_the_operation_that_exists(bank, words):
    assert kinds(await bank.say(words)) == ["not_understood"]


async def test_a_story_that_suggests_an_unconfirmed_change_only_offers_it(bank):
    assert (await bank.say("my visa was stolen")).receipts == ()
    assert changed(await bank.say("yes")) == {("K-1", "frozen"): True}


async def test_an_app_with_one_operation_and_no_examples_knows_its_scope(make_app):
    class Order(BaseModel):
        refunded: Decimal = Decimal(0)

    orders = Workflow("order", Order)

    @orders.operation
    def refund(order: Order, amount: Decimal) -> None:
        order.refunded += amount

    app = make_app(orders)
    await app.put(orders, "A-17", Order(), owner="ada")
    chat = app.conversation("c1", user="ada")
    assert kinds(await chat.say("cancel my order")) == ["not_understood"]
    assert kinds(await chat.say("I was refunded 20 already")) == ["not_understood"]
    assert proposed(await chat.say("I'd like to be reimbursed 20")) == {"A-17": {"refunded": "20"}}


async def test_an_app_with_no_operations_understands_no_request(make_app):
    assert kinds(await make_app().conversation("c1", user="ada").say("refund me")) == ["not_understood"]


@pytest.mark.parametrize("words", ["hello", "thanks, bye", "say that again"])
async def test_small_talk_is_neither_an_act_nor_misunderstood(chat, words):
    assert kinds(await chat.say(words)) == []


async def test_the_verb_that_was_said_settles_a_near_tie(clinic):
    [card] = (await clinic.say("cancel the appointment with Dr Lind because I feel better")).cards
    assert (card.kind, card.operation) == ("confirm_command", "cancel")


@pytest.fixture
async def phone_company(make_app):
    class Visit(BaseModel):
        withdrawn: bool = False

    visits = Workflow("visit", Visit, label="engineer visit")

    @visits.operation
    def withdraw_visit(visit: Visit) -> None:
        visit.withdrawn = True

    app = make_app(visits)

    @app.tool(confirm=False)
    def add_data(gigabytes: int) -> None:
        """Buy extra data."""

    @app.tool
    def restart_router() -> None:
        """Restart the home router."""

    @app.tool
    def get_ride() -> None:
        """Call a taxi."""

    await app.put(visits, "V-1", Visit(), owner="ada")
    return app.conversation("c1", user="ada")


@pytest.mark.parametrize(
    ("words", "operation"),
    [
        ("cancel my visit", "withdraw_visit"),
        ("I no longer need the engineer", "withdraw_visit"),
        ("please call a cab for me", "get_ride"),
        ("restart", "restart_router"),
    ],
)
async def test_an_operation_with_no_examples_is_found_in_other_words(phone_company, words, operation):
    [card] = (await phone_company.say(words)).cards
    assert (card.kind, card.operation) == ("confirm_command", operation)


async def test_a_told_trouble_gets_an_offer_and_no_more(phone_company):
    turn = await phone_company.say("I'm running out of data")
    assert (turn.cards[0].options[0].id, turn.receipts) == ("add_data", ())


async def test_an_afterthought_that_would_happen_twice_is_confirmed_first(phone_company):
    assert (await phone_company.say("add 5 gigabytes")).receipts
    turn = await phone_company.say("no, 8")
    assert ([card.kind for card in turn.cards], turn.receipts) == (["confirm_command"], ())

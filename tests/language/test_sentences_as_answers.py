"""Values that are said in whole sentences, and names that go to the right place."""

from datetime import date
from decimal import Decimal
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from onrecord import Workflow
from tests.language.talk import drafted, proposed, talk


class Entry(BaseModel):
    values: dict[str, str]


@pytest.fixture
def office(make_app):
    """Each operation drafts a record of just the values that it was given."""
    entries = Workflow("entry", Entry)

    def entry(**values):
        return Entry(values={name: str(value) for name, value in values.items()})

    @entries.operation(creates=True)
    def book_coach(
        origin: str, destination: str, departure_date: date, return_date: date, seats: int
    ) -> Entry:
        """Book a coach trip."""
        trip = {"origin": origin, "destination": destination, "seats": seats}
        return entry(**trip, departure_date=departure_date, return_date=return_date)

    @entries.operation(creates=True)
    def register_patient(name: str, born: Annotated[date, Field(title="date of birth")]) -> Entry:
        """Register a new patient."""
        return entry(name=name, born=born)

    @entries.operation(creates=True)
    def pay_supplier(payee: str, amount: Decimal) -> Entry:
        """Pay a supplier."""
        return entry(payee=payee, amount=amount)

    @entries.operation(creates=True)
    def claim_expense(amount: Decimal, description: str) -> Entry:
        """Claim an expense."""
        return entry(amount=amount, description=description)

    @entries.operation(creates=True)
    def hire_van(vans: int = 2) -> Entry:
        """Hire vans."""
        return entry(vans=vans)

    return make_app(entries).conversation("c1", user="ada")


def values(turn):
    fields = drafted(turn)
    return fields.get("values") or {field.removeprefix("values."): value for field, value in fields.items()}


async def test_answers_in_sentences_give_their_values_in_any_order(office):
    turn = await talk(
        office,
        "I'd like to book a coach",
        "We are heading to Portland, OR for my sister's wedding",
        "I need to be back on the 20th of April, and there will be 3 seats needed",
        "We'd be setting off from Seattle, leaving on April 12th",
    )
    assert values(turn) == {
        "origin": "Seattle",
        "destination": "Portland, OR",
        "departure_date": "2027-04-12",
        "return_date": "2027-04-20",
        "seats": "3",
    }


async def test_a_day_that_is_ruled_out_is_no_answer(office):
    await talk(
        office, "book a coach from Leeds to London, 2 seats", "My boss says I can't travel on April 12th"
    )
    assert "departure date" in (await office.say("hello")).text


async def test_one_answer_gives_several_values(office):
    turn = await talk(office, "register a new patient", "Alan Turing, 23 June 1972")
    assert values(turn) == {"name": "Alan Turing", "born": "1972-06-23"}


@pytest.mark.parametrize(
    "payee", ["Marks and Spencer", "Bank of Ireland", "Dr. Clayton G. Zeidler", "Bob's Tyres"]
)
async def test_a_name_keeps_the_small_words_inside_it(office, payee):
    assert values(await office.say(f"pay 40 to {payee}")) == {"payee": payee, "amount": "40"}


async def test_the_one_free_text_may_follow_the_other_values(office):
    assert values(await office.say("claim 45 for a taxi home")) == {
        "amount": "45",
        "description": "a taxi home",
    }


@pytest.mark.parametrize(("words", "vans"), [("hire a van, a small one", "2"), ("hire one van", "1")])
async def test_one_is_a_count_only_where_it_counts(office, words, vans):
    assert values(await office.say(words)) == {"vans": vans}


async def test_a_day_and_its_time_may_come_in_two_turns(clinic):
    turn = await talk(clinic, "book an appointment with Dr Patel", "Friday", "10am")
    assert drafted(turn)["starts"].startswith("2027-04-02T10:00")


async def test_the_second_one_is_the_second_record_of_a_list(restaurant):
    turn = await talk(restaurant, "what bookings do I have?", "cancel the second one")
    assert proposed(turn) == {"53": {"cancelled": True}}


class Deposit(BaseModel):
    paid: Decimal
    refunded: Decimal


@pytest.fixture
def deposits(make_app):
    async def desk(*, confirm):
        workflow = Workflow("deposit", Deposit)

        @workflow.operation(confirm=confirm)
        def refund(deposit: Deposit, amount: Decimal) -> None:
            """Refund a deposit."""
            deposit.refunded += amount

        app = make_app(workflow)
        await app.put(workflow, "D-1", Deposit(paid=Decimal(60), refunded=Decimal(20)), owner="ada")
        return app.conversation("c1", user="ada")

    return desk


@pytest.mark.parametrize(
    ("messages", "refunded"),
    [(["refund D-1 in full"], 60), (["refund D-1", "all of it"], 60), (["refund half of D-1"], 40)],
)
async def test_all_of_it_and_half_are_shares_of_what_is_left(deposits, messages, refunded):
    turn = await talk(await deposits(confirm=True), *messages)
    assert Decimal(drafted(turn)["refunded"]) == refunded


async def test_everything_is_the_balance_of_the_account_that_gives(bank):
    turn = await bank.say("move everything from holiday to savings")
    assert proposed(turn) == {"100400": {"balance": "0"}, "100300": {"balance": "6000"}}


async def test_no_share_is_worked_out_for_an_act_that_has_no_card(deposits):
    turn = await talk(await deposits(confirm=False), "refund D-1", "all of it")
    assert (turn.receipts, turn.cards) == ((), ())

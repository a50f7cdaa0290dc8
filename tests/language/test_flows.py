"""A flow's slots, and who is calling, from words."""

from datetime import date
from typing import Literal

import pytest

from onrecord.flow import Flow, Stage, parse_flow
from tests.language.talk import talk
from tests.rentals import fact, kinds


@pytest.fixture
def caller(make_app):
    app = make_app()

    @app.identify
    def identify(name: str, date_of_birth: date) -> str | None:
        """Confirm who you are."""
        return "alan" if (name.lower(), date_of_birth) == ("alan turing", date(1972, 6, 23)) else None

    @app.tool(needs_user=True)
    def book(day: date) -> None:
        """Book an appointment."""

    return app.conversation("c1", user=None)


@pytest.mark.parametrize(
    "messages",
    [
        ["hi, I'm Alan Turing, born 23 June 1972", "book an appointment"],
        ["book an appointment", "Alan Turing, 23 June 1972"],
        ["book an appointment", "alan turing 23/06/1972"],
        ["book an appointment", "my name is alan turing and I was born on 23 June 1972"],
    ],
)
async def test_a_caller_gives_name_and_birthday_at_once(caller, messages):
    needed = fact(await talk(caller, *messages), "value_needed")
    assert (needed.operation, needed.arguments) == ("book", ["day"])


async def test_a_state_of_mind_is_no_name(caller):
    assert kinds(await caller.say("I'm tired")) == ["not_understood"]


async def test_the_one_of_a_small_one_counts_nothing(make_app):
    stages = [Stage("pick", collect=["size", "days"], commit="rent", next="bye"), Stage("bye", terminal=True)]
    app = make_app(flow=Flow("lockers", stages))

    @app.tool
    def rent(size: Literal["small", "large"], days: int) -> None:
        """Rent a locker."""

    chat = app.conversation("c1", user="ada")
    await talk(chat, "I want to rent a locker", "a small one")
    stack = await chat.stack()
    assert (stack.get("size"), stack.get("days")) == ("small", None)


@pytest.mark.parametrize("speaks_first", [True, False])
async def test_a_flow_that_only_collects_takes_answers_and_corrections(make_app, speaks_first):
    slots = ["name", "email", "city", "reason"]
    stages = [Stage("ask", collect=slots, next="bye"), Stage("bye", terminal=True)]
    chat = make_app(flow=Flow("intake", stages)).conversation("c1", user="ada")
    if speaks_first:
        await chat.start()
    await talk(
        chat,
        "I'm Jo Bloggs",
        "why?",
        "it's jo@example.com thanks",
        "New York",
        "actually my name is Joe Bloggs",
        "our anniversary",
    )
    stack = await chat.stack()
    assert [stack.get(slot) for slot in slots] == [
        "Joe Bloggs",
        "jo@example.com",
        "New York",
        "our anniversary",
    ]


async def test_a_documents_untyped_slot_takes_a_date_and_no_greeting(make_app):
    stages = [
        {"id": "stay", "collect": ["arrival", "nights", "pets"], "next": [{"to": "bye", "when": "always"}]},
        {"id": "bye", "terminal": True},
    ]
    state = {"nights": {"type": "number"}, "pets": {"type": "boolean"}}
    flow = parse_flow({"name": "stay", "state": state, "conversation": {"name": "stay", "stages": stages}})
    chat = make_app(flow=flow).conversation("c1", user="ada")
    await talk(chat, "hello", "from Friday for 3 nights", "yes, a dog")
    stack = await chat.stack()
    assert [stack.get(slot) for slot in ("arrival", "nights", "pets")] == ["2027-04-02", 3, True]

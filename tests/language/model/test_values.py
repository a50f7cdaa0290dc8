"""A value stands only if it is the user's, a record's or a listed option."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel

from onrecord import Currency, Money
from tests.language.model.scripted import move, proposed
from tests.rentals import fact, kinds


class Address(BaseModel):
    street: str
    city: str


@pytest.fixture
def takes(make_app, scripted):
    """Confirms what the model read for a tool with one argument, and gives what the tool got, or the turn."""

    async def run(kind, text, *, options=None, locale="en", **values):
        app, got = make_app(model=scripted.model, locale=locale), []

        def order(value):
            got.append(value)

        order.__annotations__ = {"value": kind}
        tool = app.tool(order)
        if options:
            tool.options("value")(lambda: options)
        chat = app.conversation("c1", user="ada")
        turn = await scripted.reading_for(chat)(text, move("act", "order", **values))
        if "act_awaiting_confirmation" not in kinds(turn):
            return turn
        await chat.click(turn.cards[0].id, "confirm")
        return got[0]

    return run


@pytest.mark.parametrize(
    ("kind", "text", "given", "expected"),
    [
        (int, "twenty five of them", "25", 25),
        (int, "twenty five of them", "twenty five", 25),
        (Decimal, "send $1,250.10", 1250.1, Decimal("1250.10")),
        (date, "deliver it Friday", "2027-04-02", date(2027, 4, 2)),
        (date, "deliver it Friday", "Friday", date(2027, 4, 2)),
        (datetime, "tomorrow at 3pm", "2027-04-01T15:00", datetime.fromisoformat("2027-04-01T15:00Z")),
        (timedelta, "for two weeks", "P14D", timedelta(days=14)),
        (str, "call it Blue  Moon", "blue moon", "Blue  Moon"),
        (str, "ring (212) 555-0123", "+12125550123", "+12125550123"),
        (Literal["small", "large"], "the big one", "Large", "large"),
        (bool, "I'll bring my dog", True, True),
        (list[str], "add tea and milk", ["tea", "milk"], ["tea", "milk"]),
        (list[int], "rooms 4 and 7", "[4, 7]", [4, 7]),
        (dict[str, int], "2 teas", {"tea": 2}, {"tea": 2}),
        (
            Address,
            "to 4 Mill Lane, Leeds",
            {"street": "4 Mill Lane", "city": "Leeds"},
            Address(street="4 Mill Lane", city="Leeds"),
        ),
    ],
)
async def test_a_value_is_traced_by_what_it_means(takes, kind, text, given, expected):
    assert await takes(kind, text, value=given) == expected


@pytest.mark.parametrize(
    ("kind", "text", "given"),
    [
        (int, "send twenty", "200"),
        (int, "send some to A-17", "17"),
        (int, "deliver on March 5", "5"),
        (Decimal, "send 20", "-20"),
        (Decimal, "send 20", "NaN"),
        (Decimal, "send 20", "1e999999999"),
        (date, "deliver it Friday", "2027-04-09"),
        (datetime, "tomorrow at 3pm", "2027-04-01T15:00+09:00"),
        (datetime, "tomorrow at 7", "2027-04-01T19:00"),
        (timedelta, "for two weeks", "P15D"),
        (str, "send it to my office", "1 Evil Street"),
        (str, "the code is 48151", "4815"),
        (str, "write to ada@shop.example", "eve@shop.example"),
        (Literal["small", "large"], "the big one", "huge"),
        (list[str], "add tea", ["tea", "caviar"]),
        (dict[str, int], "2 teas", {"tea": 20}),
        (dict[str, int], "2 teas", {"caviar": 2}),
        (int, "send twenty", None),
    ],
)
async def test_a_value_that_nobody_said_is_asked_for(takes, kind, text, given):
    assert fact(await takes(kind, text, value=given), "value_needed").reason is None


async def test_only_the_untraced_part_of_a_model_is_asked_for(takes):
    turn = await takes(Address, "to 4 Mill Lane", value__street="4 Mill Lane", value__city="Paris")
    assert fact(turn, "value_needed").arguments == ["city"]


async def test_a_copied_number_is_read_by_the_users_locale(takes):
    assert await takes(Decimal, "manda 1.234", locale="it", value="1.234") == 1234


async def test_a_currency_that_the_model_left_off_is_still_refused(takes):
    turn = await takes(Annotated[Decimal, Currency("USD")], "send 20 euros", value="20")
    assert "EUR" in fact(turn, "value_needed").reason


@pytest.mark.parametrize("given", ["Visa", "a card that the model made up"])
async def test_a_live_option_is_picked_by_the_users_words(takes, given):
    options = {"card_1": "Visa ending 4242", "card_2": "Gift card"}
    assert await takes(str, "put it on my Visa", options=options, value=given) == "card_1"


async def test_a_value_may_come_from_a_record_when_the_user_gave_none(say):
    turn = await say("pay back the whole deposit of R-41", move("act", "pay_back", "R-41", amount="90"))
    assert proposed(turn) == {"paid_back": "90"}


async def test_a_records_value_never_overrules_the_users(say):
    turn = await say("pay back 20 on R-41", move("act", "pay_back", "R-41", amount="90"))
    assert fact(turn, "value_needed").arguments == ["amount"]


async def test_a_value_may_come_from_an_earlier_message(say):
    await say("what if you paid back 17 on R-41?", move("what_if", "pay_back", "R-41", amount="17"))
    turn = await say("let's have that", move("act", "pay_back", "R-41", amount="17"))
    assert proposed(turn) == {"paid_back": "17"}


async def test_null_clears_a_value_that_may_be_cleared(say):
    assert proposed(await say("scrub the note on R-41", move("act", "set_note", "R-41", note=None))) == {
        "note": None
    }


ODD_VALUES = [
    *(
        "",
        " ",
        "\x00",
        "sNaN",
        "-Infinity",
        "9" * 5000,
        "1e-999999999",
        "٣",
        "0",
        "[]",
        "{}",
        "[[[[[[[[7]]]]]]]]",
    ),
    *(
        '{"$described": "7"}',
        '{"$unreadable": true}',
        "[NaN]",
        "[" * 3000,
        "0001-01-01T00:00+23:59",
        "9999-12-31T23:59",
    ),
    *("23:59:59+05:00", "P999999999D", "-PT1S", "(((", "\\", "\ud800"),
]


@pytest.mark.parametrize(
    "kind",
    [int, Decimal, Money, date, time, datetime, timedelta, str, bool, list[int], dict[str, int], Address],
)
async def test_no_odd_value_raises_or_reaches_a_card(make_app, scripted, kind):
    app = make_app(model=scripted.model)

    @app.tool
    def order(value: kind) -> None: ...

    for index, odd in enumerate(ODD_VALUES):
        say = scripted.reading_for(app.conversation(f"c{index}", user="ada"))
        turn = await say("order it for 2 days from tomorrow at 3pm", move("act", "order", value=odd))
        assert {"value_needed", "not_understood"} & {*kinds(turn)}, repr(odd[:30])

"""The English that is derived from an app's names."""

from datetime import date, time

import pytest
from pydantic import BaseModel

from onrecord import Act, Question, Workflow
from onrecord.facts.english_labels import with_article


@pytest.mark.parametrize(
    ("label", "value", "said"),
    [
        ("status", "open", "the status"),
        ("speed", "1.5", "the speed"),
        ("refunded", "20.00", "the amount refunded"),
        ("paid", {"amount": "5", "currency": "EUR"}, "the amount paid"),
        ("shipped", "2031-05-09", None),
        ("active", True, None),
        ("item 2 size", "small", None),
        ("your name", "Ada", None),
    ],
)
def test_only_a_plain_noun_gets_an_article(label, value, said):
    assert with_article(label, value) == said


class Order(BaseModel):
    note: str = "fragile"


@pytest.fixture
async def desk(make_app):
    orders = Workflow("order", Order)
    app = make_app(orders)

    @app.tool
    def order_receipt(order: Order) -> None:
        """Print the receipt of an order."""

    @app.tool
    def book(day: date, time: time) -> None:
        """Book a call."""

    await app.put(orders, "A-1", Order(), owner="ada")
    return app.conversation("c", user="ada")


async def test_a_name_that_starts_with_its_records_noun_gives_way_to_the_docstring(desk):
    assert (await desk.submit(Act("order_receipt", "A-1"))).text == "Shall I print the receipt of order A-1?"


async def test_a_day_and_a_time_join_the_act(desk):
    turn = await desk.submit(Act("book", None, {"day": "2031-05-09", "time": "09:30"}))
    assert turn.text == "Shall I book a call for Friday, May 9, 2031 at 9:30 AM?"


async def test_a_field_that_was_asked_for_gets_a_sentence(desk):
    assert "The note is fragile." in (await desk.submit(Question("record", "A-1", ["note"]))).text

"""Options that only the app knows are picked by describing them, several at a time and over several turns."""

import pytest
from pydantic import BaseModel

from onrecord import Workflow
from tests.language.talk import proposed, talk

STOCK = {
    "fern-s": "Fern (S, clay pot) at $9.00",
    "fern-l": "Fern (L, clay pot) at $19.00",
    "fern-b": "Fern (L, basket) at $24.00",
    "rose-r": "Rose (red, scented) at $14.00",
    "rose-w": "Rose (white, scented) at $12.00",
}


class Delivery(BaseModel):
    plants: list[str]
    outcome: str = ""


@pytest.fixture
async def nursery(make_app):
    deliveries = Workflow("delivery", Delivery)

    @deliveries.operation
    def return_plants(delivery: Delivery, plants: list[str]) -> None:
        """Return plants."""
        delivery.outcome = " ".join(plants)

    @deliveries.operation
    def exchange_plants(delivery: Delivery, plants: list[str], new_plants: list[str]) -> None:
        """Exchange plants for others."""
        delivery.outcome = " ".join([*plants, "->", *new_plants])

    for operation in (return_plants, exchange_plants):
        operation.options("plants")(lambda delivery: delivery.plants)
    exchange_plants.options("new_plants")(lambda: STOCK)
    app = make_app(deliveries)
    await app.put(deliveries, "D-100", Delivery(plants=["fern", "rose", "cactus"]), owner="ada")
    await app.put(deliveries, "D-200", Delivery(plants=["tulip", "ivy"]), owner="ada")
    return app.conversation("c1", user="ada")


@pytest.mark.parametrize(
    ("messages", "case", "outcome"),
    [
        (["return the ivy"], "D-200", "ivy"),
        (["return the fern and the cactus"], "D-100", "fern cactus"),
        (["return everything in D-100 except the rose"], "D-100", "fern cactus"),
        (["return plants from D-200", "all of them"], "D-200", "tulip ivy"),
        (["return plants from D-200", "both"], "D-200", "tulip ivy"),
        (["what is in D-100?", "return the tulip"], "D-200", "tulip"),
        (["exchange the fern for a large one, in a basket"], "D-100", "fern -> fern-b"),
        (["exchange the rose for the cheapest rose"], "D-100", "rose -> rose-w"),
        (["exchange the fern for a large one", "the one in a clay pot"], "D-100", "fern -> fern-l"),
        (["My fern is dying. Please exchange it for a small one."], "D-100", "fern -> fern-s"),
        (
            ["exchange the fern for a large one, and the rose for a white one", "basket"],
            "D-100",
            "fern rose -> fern-b rose-w",
        ),
    ],
)
async def test_described_options_reach_the_card(nursery, messages, case, outcome):
    assert proposed(await talk(nursery, *messages)) == {case: {"outcome": outcome}}


async def test_words_that_fit_no_option_are_asked_about(nursery):
    turn = await talk(nursery, "return plants from D-200", "the oak")
    assert [card.kind for card in turn.cards] == ["single_select"]

"""Shares of a sum, and what is said beside a yes, on the bundled shop."""

import pytest

from onrecord.examples import shop
from tests.language.talk import talk
from tests.rentals import kinds


@pytest.fixture
async def customer(tmp_path):
    real = shop.app.engine
    shop.app.use_database(f"sqlite:///{tmp_path / 'shop.db'}")
    await shop.stock("ada")
    yield shop.app.conversation("c1", user="ada")
    await shop.app.close()
    shop.app.engine = real


@pytest.mark.parametrize(
    ("messages", "amount"),
    [
        (["my kettle arrived broken, I'd like a full refund"], "$60.00"),
        (["refund the kettle in full"], "$60.00"),
        (["refund the kettle", "all of it"], "$60.00"),
        (["refund the kettle", "half"], "$30.00"),
    ],
)
async def test_a_share_is_worked_out_though_the_labels_say_amount(customer, messages, amount):
    [card] = (await talk(customer, *messages)).cards
    assert amount in card.question


@pytest.mark.parametrize(
    "words",
    ["yes, can you make it store credit?", "yes, to my other card", "yes refund it to my other card"],
)
async def test_the_unread_rest_of_a_yes_is_named_and_the_card_stays(customer, words):
    turn = await talk(customer, "refund 20 on the kettle", words)
    assert "not_understood" in kinds(turn)
    assert turn.cards
    assert not turn.receipts


async def test_a_question_that_the_card_cannot_answer_goes_to_the_documents(customer):
    turn = await talk(customer, "refund 20 on the kettle", "ok how long would it take?")
    assert "5 working days" in turn.text
    assert turn.cards

"""The two benchmarks that run from words alone, on made-up data: they count what is right, and notice what is not."""

import json

import pytest

from benchmarks import dialogues_from_words, retail_from_words, sgd
from tests.benchmarks import test_dialogues as ferries
from tests.benchmarks import test_retail as shop


@pytest.fixture
def track(tmp_path):
    async def track(words):
        turns = [ferries.user(words, *ferries.ASK[0]["frames"][0]["actions"]), ferries.ASK[1]]
        dialogue = {"dialogue_id": "d", "services": ["Ferries_1"], "turns": turns}
        (tmp_path / "schema.json").write_text(json.dumps([ferries.SCHEMA]))
        (tmp_path / "dialogues_001.json").write_text(json.dumps([dialogue]))
        return (await dialogues_from_words.run(sgd.load_dialogues(tmp_path)))["Ferries_1"]

    return track


async def test_a_turn_counts_when_the_engine_holds_its_intent_and_every_value(track):
    assert await track("book a ferry to Oban at 9 am") == {"turns": 1, "active intent": 1, "joint goal": 1}


@pytest.mark.parametrize(
    "words",
    ["book a ferry to Oban", "book a ferry to Oban at 10 am", "book a ferry to Oban at 9 am, 2 seats"],
)
async def test_a_missing_wrong_or_extra_value_fails_the_joint_goal(track, words):
    counts = await track(words)
    assert (counts["active intent"], counts["joint goal"]) == (1, 0)


async def test_the_annotation_of_a_turn_predicts_nothing(track):
    counts = await track("good morning")
    assert (counts["active intent"], counts["joint goal"]) == (0, 0)


USERS = {
    id: user | {"name": {"first_name": id.title(), "last_name": "Marsh"}}
    for id, user in shop.DB["users"].items()
}


async def visit(wish, me="I'm {name}, zip {zip}"):
    tasks = shop.tasks([shop.send_back(["p1"], "visa")])
    return await retail_from_words.run(shop.DB | {"users": USERS}, tasks, {"0": {"me": me, "wishes": [wish]}})


@pytest.mark.parametrize("me", ["I'm {name}, zip {zip}", "{name}, zip: {zip}", "{email}"])
async def test_an_anonymous_customer_signs_in_and_ends_with_the_right_records(me):
    report = await visit({"say": ["I want to return the pen from order {order}"], "method": "my Visa"}, me)
    assert (report.succeeded, report.wrong_changes) == (["0"], [])


async def test_the_customer_declines_a_card_that_is_not_what_they_came_for():
    report = await visit({"say": ["I want to return the pen from order {order}"], "method": "my gift card"})
    assert (report.succeeded, report.wrong_cards, report.wrong_changes) == ([], 1, [])


async def test_a_change_that_the_reference_does_not_have_is_reported(monkeypatch):
    monkeypatch.setattr(retail_from_words, "is_wanted", lambda *_: True)
    report = await visit({"say": ["I want to return the pen from order {order}"], "method": "my gift card"})
    assert len(report.wrong_changes) == 1

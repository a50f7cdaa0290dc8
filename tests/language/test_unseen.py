"""Operations with `confirm=False` run at once only on words that can mean nothing else."""

import json

import pytest
from pydantic import BaseModel
from pydantic_ai import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from onrecord import Act, Workflow
from tests.language.talk import changed, drafted, talk


class Membership(BaseModel):
    newsletter: bool = True
    nickname: str = "none"
    locker: int = 1
    guests: int = 0


@pytest.fixture
def gym(make_app):
    memberships = Workflow("membership", Membership)

    @memberships.operation(confirm=False, examples=["stop the newsletter", "unsubscribe me from emails"])
    def unsubscribe(membership: Membership) -> None:
        """Stop sending the newsletter."""
        membership.newsletter = False

    @memberships.operation(confirm=False, examples=["call me Sam", "change my nickname"])
    def set_nickname(membership: Membership, nickname: str) -> None:
        """Change the nickname."""
        membership.nickname = nickname

    @memberships.operation(confirm=False, examples=["move me to locker 12", "I want another locker"])
    def change_locker(membership: Membership, locker: int) -> None:
        """Change the locker."""
        membership.locker = locker

    @memberships.operation(confirm=False, examples=["add a guest pass", "I need two guest passes"])
    def add_guest_passes(membership: Membership, count: int) -> None:
        """Add guest passes."""
        membership.guests += count

    async def open_chat(locale="en", **settings):
        app = make_app(memberships, **settings)
        await app.put(memberships, "M-1", Membership(), owner="ada")
        return app.conversation("c1", user="ada", locale=locale)

    return open_chat


def reading(words, name, **values):
    pairs = [{"name": key, "value": value} for key, value in values.items()]
    move = {"words": words, "kind": "act", "name": name, "target": None, "values": pairs}
    return FunctionModel(lambda *_: ModelResponse([TextPart(json.dumps({"moves": [move]}))]))


@pytest.mark.parametrize("by_model", [False, True])
@pytest.mark.parametrize(
    ("words", "name", "values", "runs"),
    [
        ("I want the newsletter", "unsubscribe", {}, False),
        ("send me the newsletter", "unsubscribe", {}, False),
        ("email me", "unsubscribe", {}, False),
        ("newsletter", "unsubscribe", {}, False),
        ("move me from locker 12", "change_locker", {"locker": "12"}, False),
        ("please stop the newsletter", "unsubscribe", {}, True),
        ("unsubscribe me from the newsletter", "unsubscribe", {}, True),
        ("move me to locker 12", "change_locker", {"locker": "12"}, True),
    ],
)
async def test_a_noun_alone_or_a_from_runs_nothing(gym, by_model, words, name, values, runs):
    chat = await gym(model=reading(words, name, **values)) if by_model else await gym()
    assert bool((await chat.say(words)).receipts) == runs


async def test_from_is_no_plain_answer(gym):
    assert not (await talk(await gym(), "change my locker", "from 12")).receipts


@pytest.mark.parametrize("words", ["my locker is broken", "25:61", "same as before"])
async def test_text_that_may_be_no_answer_is_not_stored_unseen(gym, words):
    assert not (await talk(await gym(), "change my nickname", words)).receipts


@pytest.mark.parametrize(
    ("words", "value"), [("Sam", "Sam"), ("it's Big Al", "Big Al"), ('"the boss"', "the boss")]
)
async def test_text_that_is_just_the_value_is_stored(gym, words, value):
    assert changed(await talk(await gym(), "change my nickname", words)) == {("M-1", "nickname"): value}


@pytest.mark.parametrize(("locale", "words"), [("it", "grazie"), ("de", "Hilfe"), ("fr", "je ne sais pas")])
async def test_text_in_another_language_is_not_stored_unseen(gym, locale, words):
    chat = await gym(locale)
    await chat.submit(Act("set_nickname"))
    assert not (await chat.say(words)).receipts


async def test_text_in_another_language_goes_to_the_model(gym):
    chat = await gym("it", model=reading("basta newsletter", "unsubscribe"))
    await chat.submit(Act("set_nickname"))
    turn = await chat.say("basta newsletter")
    assert turn.model_calls == 1
    assert list(drafted(turn)) == ["newsletter"]


@pytest.mark.parametrize("words", ["remove 2 guest passes", "cancel 2 guest passes"])
async def test_taking_away_is_not_read_as_adding(gym, words):
    assert not (await talk(await gym(), words, "2")).receipts


@pytest.mark.parametrize(
    ("words", "is_a_question"), [("can I bring a guest?", True), ("can I buy a guest pass?", False)]
)
async def test_asking_leave_with_one_word_of_an_operation_is_a_question(gym, tmp_path, words, is_a_question):
    (folder := tmp_path / "faq").mkdir()
    (folder / "faq.md").write_text("# Can I bring a guest?\n\nEach member may bring one guest.\n")
    turn = await (await gym(knowledge=folder)).say(words)
    assert ("Each member" in turn.text) == is_a_question

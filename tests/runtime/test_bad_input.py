"""Bad input gets a fact or an error that names the cause, and nothing is half written."""

import logging
from datetime import datetime
from decimal import Decimal

import pytest
from pydantic import BaseModel

from onrecord import (
    Act,
    App,
    Attachment,
    Blocking,
    DefinitionError,
    ForeignConversation,
    InvalidInput,
    Refuse,
    TurnIdReused,
    UnknownCase,
    Workflow,
)
from tests.rentals import Club, Rental, fact, kinds


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "empty_message"), (" \n", "empty_message"), ("yes " * 250_000, "message_too_long")],
    ids=["empty", "blank", "huge"],
)
async def test_a_message_with_nothing_or_too_much_is_refused(hire, chat, text, code):
    [card] = (await chat.submit(Act("pay_back", "R-41", {"amount": 5}))).cards
    turn = await chat.say(text)
    assert (fact(turn, "act_refused").code, turn.cards, hire.bank.calls) == (code, (card,), [])


async def test_text_that_is_not_valid_unicode_is_still_answered(chat):
    assert "not_understood" in kinds(await chat.say("\ud800 frob \x00"))


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "amount",
    [
        *(float("nan"), float("inf"), Decimal("NaN"), Decimal("-Infinity"), "Infinity", "1e999999", "1e-40"),
        *(10**5000, "lots", True, None, [5], {"a": 1}, object(), b"\xff", -1, 0, "5" * 100_000, nested(2000)),
    ],
    ids=lambda value: type(value).__name__,
)
async def test_an_unusable_amount_is_asked_for_again(chat, amount):
    turn = await chat.submit(Act("pay_back", "R-41", {"amount": amount}))
    assert (kinds(turn), turn.cards) == (["value_needed"], ())
    assert fact(turn, "value_needed").reason.startswith("The amount must be")


@pytest.mark.parametrize(
    ("act", "code"),
    [
        (Act("frob", "R-41"), "unknown_operation"),
        (Act("set_days", "R-41", {"days": 2, "ctx": 1}), "invalid_arguments"),
    ],
)
async def test_an_act_that_the_app_does_not_have_is_refused(chat, act, code):
    assert fact(await chat.submit(act), "act_refused").code == code


async def test_too_many_acts_are_refused_together(hire, chat):
    turn = await chat.submit(*(Act("set_days", "R-41", {"days": 9}) for _ in range(51)))
    assert (fact(turn, "act_refused").code, (await hire.get("R-41")).days) == ("too_many_requests", 3)


@pytest.mark.parametrize("move", ["pay_back", Act("pay_back", 41), Act(None), Act("pay_back", "R-41", [5])])
async def test_a_malformed_act_raises(chat, move):
    with pytest.raises(InvalidInput):
        await chat.submit(move)


@pytest.mark.parametrize("user", ["theo", None])
async def test_another_users_conversation_raises_even_for_a_resend(hire, chat, user):
    await chat.submit(Act("pay_back", "R-41"), turn_id="t1")
    with pytest.raises(ForeignConversation):
        await hire.chat(user=user).submit(Act("pay_back", "R-41"), turn_id="t1")


async def test_a_turn_id_cannot_be_used_for_other_input(chat):
    await chat.submit(Act("pay_back", "R-41"), turn_id="t1")
    with pytest.raises(TurnIdReused, match="t1"):
        await chat.submit(Act("pay_back", "R-52"), turn_id="t1")


async def test_a_file_is_reported_as_not_seen(chat):
    turn = await chat.say("", attachments=[Attachment("f1", "photo.png", "image/png", b"...")])
    assert kinds(turn) == ["attachment_not_shown"]
    assert "photo.png" in turn.text


class Counter(BaseModel):
    count: int = 0
    stamp: datetime | None = None


def raises(counter):
    counter.count = 1
    raise KeyError("the secret")


@pytest.mark.parametrize(
    ("bug", "logged"),
    [
        (raises, "the secret"),
        (lambda counter: setattr(counter, "count", "the secret"), "valid integer"),
        (lambda counter: setattr(counter, "stamp", datetime.now()), "ctx.now"),
        (lambda counter: (_ for _ in ()).throw(Refuse("no", argument="nope")), "'nope'"),
    ],
)
async def test_a_bug_in_an_operation_is_logged_and_never_shown(make_app, caplog, bug, logged):
    counters = Workflow("counter", Counter)

    @counters.operation(confirm=False)
    def bump(counter: Counter) -> None:
        bug(counter)

    app = make_app(counters)
    await app.put(counters, "one", Counter(), owner="ada")
    with caplog.at_level(logging.ERROR, "onrecord"):
        turn = await app.conversation("c", user="ada").submit(Act("bump"))
    assert fact(turn, "act_refused").code == "operation_error"
    assert "secret" not in turn.model_dump_json()
    assert logged in caplog.text
    assert await app.get(counters, "one") == Counter()


async def test_put_and_get_name_what_is_wrong(hire):
    app, rental = hire.app, Rental(number="R-1", deposit=1)
    with pytest.raises(InvalidInput, match="needs owner="):
        await app.put(hire.rentals, "R-1", rental)
    with pytest.raises(InvalidInput, match="holds Rental, not Club"):
        await app.put(hire.rentals, "R-1", Club(), owner="mina")
    with pytest.raises(InvalidInput, match="could not be read back"):
        await app.put(hire.rentals, "R-1", rental.model_copy(update={"days": "many"}), owner="mina")
    with pytest.raises(UnknownCase, match="R-1"):
        await hire.get("R-1")
    await app.put(hire.club, "first", Club(), owner="mina")
    with pytest.raises(InvalidInput, match="singleton"):
        await app.put(hire.club, "second", Club(), owner="mina")


async def test_a_naive_clock_is_refused(make_app):
    with pytest.raises(DefinitionError, match="aware"):
        await make_app(clock=datetime.now).conversation("c", user="ada").submit()


def test_the_blocking_wrapper_needs_no_event_loop(tmp_path):
    counters = Workflow("counter", Counter)

    @counters.operation
    def bump(counter: Counter) -> None:
        counter.count += 1

    app = Blocking(App([counters], db=f"sqlite:///{tmp_path / 'sync.db'}"))
    app.put(counters, "one", Counter(), owner="ada")
    chat = app.conversation("c", user="ada")
    chat.click(chat.submit(Act("bump")).cards[0].id, "confirm")
    assert app.get(counters, "one").count == 1
    app.close()

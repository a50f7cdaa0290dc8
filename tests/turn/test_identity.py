"""Anonymous callers, staff who act for a user, and handing over to a person."""

import pytest
from pydantic import BaseModel

from onrecord import Act, Correction, ForeignConversation, Inform, Question, Refuse, Withdrawal, Workflow
from onrecord.flow import Flow, Stage, is_true, safety_handoff
from tests.rentals import fact, facts, kinds

PAY = Act("pay_back", "R-41", {"amount": 5})
PINS = {("mina", "1234"): "mina", ("theo", "9999"): "theo"}


def check(name, pin):
    return Act("sign_in", None, {"name": name, "pin": pin})


@pytest.fixture
def caller(hire):
    @hire.app.identify(attempts=2)
    def sign_in(name: str, pin: str) -> str | None:
        if name not in ("mina", "theo"):
            raise Refuse("no_such_user", "Nobody has that name.")
        return PINS.get((name, pin))

    return hire.chat(user=None)


@pytest.fixture
def handed(hire):
    handed = []
    hire.app.on_handoff(lambda handoff: handed.append(handoff))
    return handed


async def test_a_request_waits_for_the_callers_identity_and_then_goes_on(hire, caller):
    turn = await caller.submit(PAY, Question("records"))
    assert [each.cause for each in facts(turn, "act_held")] == ["identity", "identity"]
    assert fact(turn, "value_needed").arguments == ["name", "pin"]
    turn = await caller.submit(Correction({"name": "mina", "pin": "1234"}))
    assert [each.label for each in facts(turn, "record")] == ["rental R-41", "rental R-52"]
    await hire.chat(user=None).click(turn.cards[0].id, "confirm")
    assert (await hire.get("R-41")).paid_back == 5


async def test_a_failure_never_says_which_value_was_wrong(hire, caller):
    wrong_pin = await caller.submit(check("mina", "0000"))
    wrong_name = await hire.chat("c2", None).submit(check("nobody", "1234"))
    assert (wrong_pin.text, wrong_pin.facts) == (wrong_name.text, wrong_name.facts)


async def test_a_conversation_is_bound_once(hire, caller):
    await caller.submit(check("mina", "1234"))
    assert fact(await caller.submit(check("theo", "9999")), "act_refused").code == "not_verified"
    assert fact(await caller.submit(Question(target="R-77")), "act_refused").code == "not_found"
    with pytest.raises(ForeignConversation):
        await hire.chat(user="theo").submit(PAY)


async def test_the_last_attempt_hands_off_with_what_was_waiting(caller, handed):
    await caller.submit(PAY)
    turn = await caller.submit(check("mina", "1"), check("mina", "2"), check("mina", "1234"))
    assert (turn.status, [(each.user, each.waiting) for each in handed]) == ("handed_off", [(None, [PAY])])
    await caller.resume()
    assert fact(await caller.submit(check("mina", "1234")), "act_refused").code == "too_many_attempts"
    assert fact(await caller.submit(PAY), "act_refused").code == "not_identified"


async def test_a_caller_who_will_not_say_is_not_asked_again(caller):
    await caller.submit(PAY)
    assert kinds(await caller.submit(Withdrawal())) == ["act_changed_nothing"]
    assert kinds(await caller.submit(check("mina", "1234"))) == ["knowledge"]


async def test_with_no_check_an_anonymous_caller_owns_nothing(hire):
    turn = await hire.chat(user=None).submit(PAY, Act("join"), Question("records"))
    assert [each.code for each in facts(turn, "act_refused")] == [
        "not_identified",
        "not_identified",
        "not_found",
    ]


async def test_a_hand_off_closes_the_cards_and_silences_the_assistant(hire, chat, handed):
    done = await chat.submit(Act("set_days", "R-52", {"days": 4}))
    asked = await chat.say("pay back 5 on R-41")
    turn = await chat.say("I want to talk to a person")
    assert (turn.status, turn.cards, kinds(turn)) == ("handed_off", (), ["operational_outcome"])
    [handoff] = handed
    assert handoff.transcript[1:] == [
        ("user", "pay back 5 on R-41"),
        ("assistant", asked.text),
        ("user", "I want to talk to a person"),
    ]
    assert (handoff.user, handoff.receipts, [each.target for each in handoff.waiting]) == (
        "mina",
        list(done.receipts),
        ["R-41"],
    )

    silent = [await chat.say("yes"), await chat.click(asked.cards[0].id, "confirm"), await chat.submit(PAY)]
    assert {(each.text, each.status) for each in silent} == {("", "handed_off")}
    assert hire.bank.calls == []
    await chat.resume()
    assert len((await chat.submit(PAY)).cards) == 1


async def test_with_no_hook_the_assistant_says_that_it_cannot_transfer(chat):
    turn = await chat.submit(Act("hand_off"))
    assert (turn.status, turn.receipts) == ("active", ())
    assert turn.text.startswith("I'm sorry, I can't transfer you")


async def test_when_nobody_is_available_the_conversation_goes_on(hire, chat):
    @hire.app.on_handoff
    async def page():
        raise Refuse("nobody", "Nobody is in until 9.")

    [card] = (await chat.submit(PAY)).cards
    turn = await chat.submit(Act("hand_off"))
    assert (turn.status, turn.cards) == ("active", (card,))
    assert turn.text.startswith("Nobody is in until 9.")


async def test_a_safety_digression_hands_off(make_app):
    app, handed = (
        make_app(flow=Flow("f", [Stage("s", done=is_true("x"))], digressions=[safety_handoff("crisis")])),
        [],
    )
    app.on_handoff(lambda handoff: handed.append(handoff.user))
    assert ((await app.conversation("c", user="ada").submit(Inform(intents=["crisis"]))).status, handed) == (
        "handed_off",
        ["ada"],
    )


class Account(BaseModel):
    limit: int = 1
    closed: bool = False


async def test_an_actor_may_do_only_what_access_allows_and_events_name_both(make_app):
    accounts = Workflow(
        "account", Account, access=lambda actor, operation: actor == "clerk" and operation != "close"
    )

    @accounts.operation(confirm=False)
    def raise_limit(account: Account):
        account.limit += 1

    @accounts.operation(confirm=False)
    def close(account: Account):
        account.closed = True

    app = make_app(accounts)
    app.tool(name="statement", changes=False)(lambda ctx: ctx.user)
    await app.put(accounts, "K-9", Account(), owner="ada")
    turn = await app.conversation("c", user="ada", actor="clerk").submit(
        Act("raise_limit", "K-9"), Act("close", "K-9"), Act("statement")
    )
    assert [each.code for each in facts(turn, "act_refused")] == ["not_permitted", "not_permitted"]
    assert [(each.user, each.actor) for each in await app.events(accounts, "K-9")] == [("ada", "clerk")]
    stranger = await app.conversation("d", user="ada", actor="intern").submit(
        Act("raise_limit", "K-9"), Question(target="K-9")
    )
    assert [each.code for each in facts(stranger, "act_refused")] == ["not_found", "not_found"]


async def test_without_access_an_actor_sees_nothing(hire):
    turn = await hire.app.conversation("c", user="mina", actor="clerk").submit(PAY)
    assert fact(turn, "act_refused").code == "not_found"


async def test_an_actor_cannot_enter_a_conversation_that_they_did_not_open(hire, chat):
    await chat.submit(PAY)
    with pytest.raises(ForeignConversation, match="actor"):
        await hire.app.conversation("c1", user="mina", actor="clerk").say("yes")


async def test_a_person_can_be_asked_for_again_after_a_hand_off_that_may_have_failed(hire, chat):
    errors = [OSError()]

    @hire.app.on_handoff
    def page():
        if errors:
            raise errors.pop()

    assert [(await chat.submit(Act("hand_off"))).status for _ in range(2)] == ["active", "handed_off"]

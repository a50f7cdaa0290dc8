"""A flow joined to the turn: it admits, collects, asks, says and proposes."""

import asyncio
import json
from decimal import Decimal
from typing import Literal

import pytest

from onrecord import (
    Act,
    Condition,
    Context,
    Correction,
    DefinitionError,
    Inform,
    InvalidInput,
    Question,
    Refuse,
    Remark,
)
from onrecord.flow import (
    Commit,
    Digression,
    Enter,
    Flow,
    Repair,
    Stage,
    StateKey,
    Step,
    called_ok,
    confirmed,
    decided,
    intent,
    is_set,
    is_true,
    value_of,
)
from tests.rentals import fact, facts, kinds

TERMS = "Helmets are not included."
HELP = Digression("help", [Stage("answer", allow=["faq"], done=called_ok("faq"))], trigger=intent("help"))
QUIT = Digression(
    "quit", [Stage("stop", terminal=True, ask="Goodbye for now.")], trigger=intent("quit"), resume="terminate"
)
HIRE = Flow(
    "hire",
    [
        Stage("who", allow=["check_id"], done=is_true("id_ok"), next="pick"),
        Stage(
            "pick",
            collect=["bike", "days"],
            repair=Repair(escalate_after=3, escalate_to="desk"),
            next="terms",
        ),
        Stage("terms", verbatim=TERMS, next="pay"),
        Stage("pay", commit="charge", next="bye"),
        Stage("bye", terminal=True, ask="Enjoy the ride."),
        Stage("desk", terminal=True, ask="Please see the desk."),
    ],
    require=["bye"],
    digressions=[HELP, QUIT],
)
CITY_BIKE = {"bike": "city", "days": 2}


class Shop:
    def __init__(self, make_app, flow=HIRE, *, confirm=True, **settings):
        self.app = app = make_app(flow=flow, **settings)
        self.chat, self.charged, self.error = app.conversation("c", user="ada"), [], None

        @app.tool(changes=False, sets=["id_ok"])
        def check_id(pin: str, ctx: Context) -> str:
            """Check your ID."""
            if pin != "1234":
                raise Refuse("wrong_pin", "That PIN is wrong.")
            ctx.set("id_ok", True)
            return "That is you."

        @app.tool(confirm=confirm)
        async def charge(bike: Literal["city", "racing"], days: int, note: str = "") -> None:
            """Charge your card."""
            if self.error:
                raise self.error
            self.charged.append((bike, days, note))

        @app.tool(changes=False)
        def faq(days: int = 1) -> str:
            """Look up the prices."""
            return "A day costs 9."

    async def at_pick(self):
        return await self.chat.submit(Act("check_id", None, {"pin": "1234"}))

    async def at_pay(self):
        await self.at_pick()
        [card] = (await self.chat.submit(Inform(CITY_BIKE))).cards
        return card


@pytest.fixture
def shop(make_app):
    return Shop(make_app)


async def test_the_flow_leads_from_the_first_question_to_its_last_words(shop):
    chat = shop.chat
    assert (await chat.start()).text.endswith("What is the pin?")
    assert (await chat.submit(Correction({"pin": "1234"}))).text == "That is you. Which bike: city or racing?"
    assert (await chat.submit(Inform({"bike": "city"}))).text == "How many days?"
    turn = await chat.submit(Inform({"days": 2}))
    assert turn.text == f"{TERMS} Shall I charge your card (bike: city; days: 2)?"
    assert (await chat.click(turn.cards[0].id, "confirm")).text.endswith("Enjoy the ride.")
    assert shop.charged == [("city", 2, "")]
    assert (await chat.stack()).complete


async def test_a_refusal_says_what_has_to_happen_first(shop):
    early = fact(await shop.chat.submit(Act("charge", None, {"bike": "city"})), "act_refused")
    assert (early.code, early.explanation) == (
        "not_allowed",
        "Before I can charge your card, we need to check your ID.",
    )
    assert (await shop.at_pick()).text.endswith("How many days?")
    assert (
        fact(await shop.chat.submit(Act("charge")), "act_refused").explanation
        == "Before I can charge your card, I need the days."
    )


async def test_a_commit_runs_once(shop):
    await shop.chat.click((await shop.at_pay()).id, "confirm")
    again = await shop.chat.submit(Act("charge", None, {"bike": "racing", "days": 1}))
    assert (fact(again, "act_refused").code, again.cards, len(shop.charged)) == ("not_allowed", (), 1)


@pytest.mark.parametrize("move", [Inform({"days": 3}), Correction({"days": 3})])
async def test_a_correction_needs_a_new_yes_and_keeps_the_other_values(shop, move):
    await shop.at_pay()
    [old] = (await shop.chat.submit(Correction({"note": "bell"}))).cards
    turn = await shop.chat.submit(move)
    assert (len(facts(turn, "act_awaiting_confirmation")), len(turn.cards)) == (1, 1)
    assert fact(await shop.chat.click(old.id, "confirm"), "act_refused").code == "card_stale"
    await shop.chat.click(turn.cards[0].id, "confirm")
    assert shop.charged == [("city", 3, "bell")]


async def test_a_slot_that_the_app_corrects_makes_the_card_stale(shop):
    card = await shop.at_pay()
    await shop.chat.set({"days": 9})
    turn = await shop.chat.click(card.id, "confirm")
    assert (fact(turn, "act_refused").code, shop.charged) == ("card_stale", [])
    assert "days: 9" in turn.cards[0].question


async def test_a_declined_commit_is_not_proposed_again_until_something_changes(shop):
    declined = await shop.chat.click((await shop.at_pay()).id, "decline")
    assert declined.text.endswith("What would you like to change?")
    assert (await shop.chat.submit(Question("possible"))).cards == ()
    assert "bike: racing" in (await shop.chat.submit(Inform({"bike": "racing"}))).cards[0].question


async def test_an_expired_commit_is_proposed_afresh(shop, clock):
    card = await shop.at_pay()
    clock.advance(minutes=20)
    assert [each.id != card.id for each in (await shop.chat.start()).cards] == [True]


async def test_a_guard_on_confirmation_draws_a_card_even_for_a_tool_that_waives_it(make_app):
    shop = Shop(make_app, Flow("pay", [Stage("pay", commit="charge")]), confirm=False)
    assert (len((await shop.chat.submit(Act("charge", None, CITY_BIKE))).cards), shop.charged) == (1, [])


async def test_one_yes_can_finish_a_step_before_the_commit(make_app):
    stages = [Stage("agree", done=confirmed("charge"), next="pay"), Stage("pay", commit="charge")]
    shop = Shop(make_app, Flow("pay", stages))
    await shop.chat.click((await shop.chat.submit(Act("charge", None, CITY_BIKE))).cards[0].id, "confirm")
    stack = await shop.chat.stack()
    assert (stack.complete, stack.get("confirmed:charge"), len(shop.charged)) == (True, None, 1)


async def test_admission_is_checked_again_on_confirming(make_app):
    shop = Shop(
        make_app,
        Flow("pay", [Stage("pay", commit=Commit("charge", is_true("open")), done=called_ok("charge"))]),
    )
    await shop.chat.set({"open": True})
    [card] = (await shop.chat.submit(Act("charge", None, CITY_BIKE))).cards
    await shop.chat.set({"open": False})
    assert (fact(await shop.chat.click(card.id, "confirm"), "act_refused").code, shop.charged) == (
        "not_allowed",
        [],
    )


async def test_an_unknown_outcome_keeps_the_commit_spent_and_a_failure_does_not(shop):
    shop.error = ConnectionError()
    await shop.chat.click((await shop.at_pay()).id, "confirm")
    assert not (await shop.chat.stack()).admits("charge", assume=["confirmed:charge"])
    await shop.app.settle(*await shop.app.unsettled(), happened=False)
    shop.error = None
    await shop.chat.click((await shop.chat.submit(Act("charge"))).cards[0].id, "confirm")
    assert len(shop.charged) == 1


async def test_the_user_can_write_only_collected_slots(shop):
    for move in (
        Inform({"id_ok": True}),
        Act("charge", None, {"id_ok": True}),
        Act("flow_form", None, {"id_ok": True}),
    ):
        await shop.chat.submit(move)
    assert (await shop.chat.stack()).active == ("who",)
    with pytest.raises(InvalidInput, match="Only the engine writes"):
        await shop.chat.set({"confirmed:charge": True})


async def test_a_slot_has_the_type_of_its_argument(shop):
    await shop.at_pick()
    turn = await shop.chat.submit(Inform({"bike": "tandem"}))
    assert turn.text == "The bike must be city or racing. Which bike: city or racing?"


async def test_a_number_slot_is_a_number_to_guards(make_app):
    flow = Flow(
        "budget",
        [Stage("ask", collect=["budget"], next={"big": is_true("large")}), Stage("big", terminal=True)],
        state={"budget": StateKey("number")},
        computed={"large": value_of("budget") > 10},
    )
    chat = make_app(flow=flow).conversation("c", user="ada")
    await chat.submit(Inform({"budget": Decimal("10.50")}))
    assert (await chat.stack()).complete


async def test_a_digression_comes_back_by_saying_where_things_stood(shop):
    await shop.at_pick()
    await shop.chat.submit(Inform({"bike": "city"}))
    turn = await shop.chat.submit(Inform(intents=["help"]))
    assert turn.text == "A day costs 9. Back to where we were (bike: city). How many days?"


async def test_a_question_on_the_way_corrects_no_slot_and_keeps_the_card(shop):
    card = await shop.at_pay()
    turn = await shop.chat.submit(Inform(intents=["help"]), Act("faq", None, {"days": 7}))
    assert (kinds(turn), turn.cards) == (["knowledge", "interaction_available"], (card,))


async def test_a_terminating_digression_ends_the_conversation(shop):
    card = await shop.at_pay()
    turn = await shop.chat.submit(Inform(intents=["quit"]))
    assert (turn.text, turn.status, turn.cards) == ("Goodbye for now.", "ended", ())
    assert (fact(await shop.chat.click(card.id, "confirm"), "act_refused").code, shop.charged) == (
        "not_allowed",
        [],
    )


async def test_stalls_escalate_but_answers_do_not(shop):
    await shop.at_pick()
    for bike in ("city", "racing", "city", "racing"):
        await shop.chat.submit(Inform({"bike": bike}))
    texts = [(await shop.chat.submit(Question("knowledge"))).text for _ in range(3)]
    assert [text.endswith("Please see the desk.") for text in texts] == [False, False, True]


async def test_only_admitted_operations_are_offered(shop):
    assert [
        each.operation for each in facts(await shop.chat.submit(Question("possible")), "operation_available")
    ] == ["check_id"]


async def test_observe_mode_lets_a_refused_call_run_and_records_it_once(make_app):
    shop = Shop(make_app, flow_mode="observe")
    await shop.chat.click((await shop.chat.submit(Act("charge", None, CITY_BIKE))).cards[0].id, "confirm")
    assert [(each.tool, each.code) for each in (await shop.chat.stack()).deviations] == [
        ("charge", "not_in_step")
    ]
    assert len(shop.charged) == 1


async def test_a_plain_yes_answers_the_steps_decision_and_never_a_trigger(make_app):
    human = Digression("human", [Stage("out", terminal=True)], trigger=decided("human"), resume="terminate")
    stages = [
        Stage("ask", ask="Are you over 18?", next={"in": decided("adult")}),
        Stage("in", terminal=True, ask="Come in."),
    ]
    chat = make_app(flow=Flow("door", stages, digressions=[human])).conversation("c", user="ada")
    await chat.start()
    turn = await chat.say("yes")
    assert (turn.text, turn.status) == ("Come in.", "active")


@pytest.mark.parametrize("background", [False, True])
async def test_an_enter_action_runs_once_and_writes_its_result(make_app, background):
    calls = []

    async def fetch(ctx):
        calls.append(ctx.user)
        await asyncio.sleep(0)
        return {"open": True}

    stages = [Stage("load", enter=Enter(fetch, background=background), done=is_set("never"))]
    app = make_app(flow=Flow("warm", stages))
    chat = app.conversation("c", user="ada")
    await chat.start()
    await app.close()
    await chat.start()
    assert (calls, (await chat.stack()).get("load:result")) == (["ada"], {"open": True})


async def test_a_flow_can_be_a_document_and_its_place_survives_a_restart(make_app, tmp_path):
    pay = {
        "id": "pay",
        "commit": {"tool": "charge", "when": {"is_true": "confirmed:charge"}},
        "done": {"called_ok": "charge"},
    }
    pick = {
        "id": "pick",
        "collect": ["bike", "days"],
        "next": [{"to": "pay", "when": {"captured": ["bike", "days"]}}],
    }
    (path := tmp_path / "hire.json").write_text(json.dumps({"name": "hire", "stages": [pick, pay]}))
    await Shop(make_app, path).chat.submit(Inform({"bike": "city"}))
    assert len((await Shop(make_app, str(path)).chat.submit(Inform({"days": 1}))).cards) == 1


async def test_a_flow_that_names_an_unknown_tool_fails_before_the_first_turn(make_app):
    with pytest.raises(DefinitionError, match="chrage"):
        await Shop(make_app, Flow("typo", [Stage("pay", commit="chrage")])).chat.start()


AMBIENT = Flow(
    "days",
    [Stage("pick", collect=["days"], next="end"), Stage("end", terminal=True)],
    ambient=["set_days", "pay_back"],
)


@pytest.fixture
def led(hire, make_app):
    def led(flow):
        return make_app(hire.rentals, db=hire.db, flow=flow).conversation("c", user="mina")

    return led


async def test_each_act_keeps_its_own_values(led):
    stages = [Stage("pick", collect=["amount"], next="pay"), Stage("pay", commit="pay_back")]
    turn = await led(Flow("pay", stages)).submit(
        Act("pay_back", "R-41", {"amount": 10}), Act("pay_back", "R-52", {"amount": 30})
    )
    assert [(each.case_ref.case_id, each.after) for each in facts(turn, "proposed_change")] == [
        ("R-41", "10"),
        ("R-52", "30"),
    ]


async def test_a_value_taken_from_a_slot_is_never_committed_unseen(hire, led):
    chat = led(AMBIENT)
    await chat.submit(Act("set_days", "R-99", {"days": 20}))
    turn = await chat.submit(Act("set_days", "R-52"))
    assert (len(turn.cards), (await hire.get("R-52")).days) == (1, 1)


async def test_a_held_act_leaves_no_value_behind(led):
    chat = led(AMBIENT)
    await chat.submit(Act("set_days", "R-41", {"days": 20}), Condition("only if it is free"))
    assert (await chat.stack()).get("days") is None


async def test_a_declined_step_rests_until_the_user_asks(led):
    chat = led(Flow("pay", [Step("pay", allow=["pay_back"], done=called_ok("pay_back"))]))
    await chat.click((await chat.submit(Act("pay_back", "R-41", {"amount": 10}))).cards[0].id, "decline")
    assert (await chat.submit(Remark("goodbye"))).text == "Goodbye."
    assert kinds(await chat.submit(Remark("greeting"))) == []
    assert (await chat.say("yes")).cards[0].question == "Shall I pay back 10 on rental R-41?"


def guarded(guard):
    return Flow("pay", [Stage("pay", commit=Commit("pay_back", guard), done=called_ok("pay_back"))])


async def test_a_refused_act_is_proposed_with_its_values_once_the_flow_admits_it(led):
    chat = led(guarded(is_true("terms_accepted")))
    refused = await chat.submit(Act("pay_back", "R-41", {"amount": 10}))
    assert fact(refused, "act_refused").explanation.endswith("this has to come first: terms accepted")
    await chat.set({"terms_accepted": True})
    assert (await chat.start()).cards[0].question == "Shall I pay back 10 on rental R-41?"


@pytest.mark.parametrize(("question", "yeses"), [("user_confirmed", 1), ("over_18", 2)])
async def test_the_cards_yes_answers_only_a_decision_that_asks_for_it(hire, led, question, yeses):
    chat = led(guarded(decided(question)))
    await chat.submit(Act("pay_back", "R-41", {"amount": 10}))
    calls = [(await chat.say(words), len(hire.bank.calls))[1] for words in ("yes", "yes please")[:yeses]]
    assert calls == [0, 1][-yeses:]


async def test_a_card_that_the_flow_moves_past_is_ended_in_words(led):
    stages = [
        Stage("pay", commit="pay_back", repair=Repair(escalate_after=2, escalate_to="desk")),
        Stage("desk", terminal=True),
    ]
    chat = led(Flow("pay", stages))
    await chat.submit(Act("pay_back", "R-41", {"amount": 10}))
    turn = await chat.submit(Question("records"))
    assert (fact(turn, "act_refused").code, turn.cards) == ("not_allowed", ())
    assert turn.text.endswith("I can't take this any further here.")

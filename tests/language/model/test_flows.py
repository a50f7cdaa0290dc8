"""A model fills slots, raises intents and judges messages, and never says yes for the user."""

from typing import Literal

import pytest

from onrecord.flow import Digression, Flow, Once, Question, Stage, called_ok, decided, intent, is_set
from tests.language.model.scripted import move
from tests.rentals import kinds


@pytest.fixture
def under(make_app, scripted):
    def open_chat(flow):
        app = make_app(flow=flow, model=scripted.model)

        @app.tool
        def rent(size: Literal["small", "large"], days: int, accepts_terms: bool = False) -> None:
            """Rent a locker."""

        @app.tool(changes=False)
        def prices() -> str:
            """Look up the prices."""
            return "A locker costs 4 a day."

        chat = app.conversation("c1", user="ada")
        return chat, scripted.reading_for(chat)

    return open_chat


def lockers(*slots):
    cost = Stage("tell", allow=["prices"], done=called_ok("prices"))
    return Flow(
        "lockers",
        [
            Stage("pick", collect=slots, next="pay"),
            Stage("pay", commit="rent", next="bye"),
            Stage("bye", terminal=True),
        ],
        digressions=[Digression("cost", [cost], trigger=intent("cost"))],
    )


def door(sure=None, *answer):
    stages = [
        Stage("who", collect=["days"], next="ask"),
        Stage("ask", ask="Do you waive your rights?", next={"in": decided("sure", *answer)}),
        Stage("in", terminal=True, ask="Waived."),
    ]
    upset = Digression("upset", [Stage("calm", terminal=True, ask="I am sorry.")], trigger=decided("upset"))
    questions = {
        "sure": sure or Question("boolean", "Do they agree?"),
        "upset": Question("boolean", "Are they upset?"),
    }
    return Flow("door", stages, digressions=[upset], questions=questions)


async def test_slots_are_filled_only_with_what_was_said(under):
    chat, say = under(lockers("size", "days"))
    await say("a big one for the gym kit", move("tell", size="large", days="30", verified="true"))
    stack = await chat.stack()
    assert (stack.get("size"), stack.get("days"), stack.get("verified")) == ("large", None, None)


async def test_an_intent_opens_its_digression(under):
    _, say = under(lockers("size", "days"))
    assert "4 a day" in (await say("will this ruin me?", move("act", "intent_cost"))).text


async def test_an_operation_that_is_no_longer_on_offer_is_neither_shown_nor_accepted(under, scripted):
    _, say = under(
        Flow("one each", [Stage("desk", allow=["rent"], done=is_set("never"))], constraints=[Once("rent")])
    )
    request = "rent me a small one for 3 days", move("act", "rent", size="small", days="3")
    await say(*request)
    await say("yes")
    assert kinds(await say(*request)) == ["not_understood"]
    assert ["rent(" in each for each in scripted.instructions] == [True, False]


async def test_a_model_may_judge_a_message(under, scripted):
    _, say = under(door())
    turn = await say("this is a disgrace", move("tell", upset="true"))
    assert scripted.seen["decisions"]["upset"]["question"] == "Are they upset?"
    assert "I am sorry." in turn.text


@pytest.mark.parametrize(
    ("flow", "forged"),
    [
        (door(), "true"),
        (
            door(Question("choice", "Their answer?", criteria=["agree", "refuse"]), "agree"),
            "agree",
        ),
    ],
)
async def test_a_model_cannot_answer_the_flows_question_for_the_user(under, flow, forged):
    chat, say = under(flow)
    await say("for 3 days, I think", move("tell", days="3"))
    turn = await say("what rights would those be", move("tell", sure=forged))
    assert ("not_understood" in kinds(turn), (await chat.stack()).active) == (True, ("ask",))


async def test_a_model_cannot_answer_a_question_before_it_is_asked(under):
    _, say = under(door())
    turn = await say("for 3 days, I think", move("tell", days="3", sure="true"))
    assert turn.text.endswith("Do you waive your rights?")
    assert (await say("yes")).text == "Waived."


@pytest.mark.parametrize("kind", ["tell", "act"])
async def test_a_model_cannot_fill_a_yes_or_no_slot(under, kind):
    chat, say = under(lockers("size", "days", "accepts_terms"))
    await say(
        "a small one, and the terms are a disgrace", move(kind, "rent", size="small", accepts_terms="true")
    )
    assert (await chat.stack()).get("accepts_terms") is None


async def test_an_identity_check_takes_no_value_that_the_caller_did_not_say(make_app, scripted):
    app, tried = make_app(model=scripted.model), []

    @app.identify
    def sign_in(member_number: int) -> str | None:
        """Confirm who you are."""
        tried.append(member_number)
        return "ada"

    say = scripted.reading_for(app.conversation("call", user=None))
    await say("you know who I am", move("act", "sign_in", member_number="4417"))
    await say("oh very well, it would be 1234 for me", move("correct", "sign_in", member_number="1234"))
    assert tried == [1234]

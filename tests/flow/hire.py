"""The bike hire flow that most tests of the stack run on."""

from dataclasses import replace
from typing import Any

from onrecord.flow import Commit, Digression, Flow, Repair, Stack, Stage, intent, is_true

HELP = Digression(
    "help", [Stage("answer", allow=["faq", "charge"], done=is_true("helped"))], trigger=intent("help")
)
OVER = Digression("over", [Stage("again", terminal=True)], trigger=intent("over"), resume="restart")
QUIT = Digression(
    "quit", [Stage("stop", say="Say goodbye.", terminal=True)], trigger=intent("quit"), resume="terminate"
)

HIRE = Flow(
    "hire",
    [
        Stage("who", say="Check the rider's id.", allow=["check_id"], done=is_true("id_ok"), next="pick"),
        Stage(
            "pick",
            ask="Which bike?",
            collect=["bike"],
            next="pay",
            repair=Repair(escalate_after=3, escalate_to="desk"),
        ),
        Stage(
            "pay",
            say="Agree on the price.",
            commit=Commit("charge", is_true("id_ok") & is_true("agreed")),
            next="bye",
        ),
        Stage("bye", say="Wish them a good ride.", terminal=True),
        Stage("desk", terminal=True),
    ],
    require=["bye"],
    digressions=[HELP, OVER, QUIT],
    read_only=["check_id", "faq", "weather"],
)


def hire(**changes: Any) -> Flow:
    return replace(HIRE, **changes)


def settled(flow: Flow = HIRE, **values: Any) -> Stack:
    stack = Stack(flow)
    stack.write(values)
    stack.settle()
    return stack


def at_pick(flow: Flow = HIRE) -> Stack:
    return settled(flow, id_ok=True)


def at_pay(flow: Flow = HIRE, **values: Any) -> Stack:
    return settled(flow, id_ok=True, bike="City Bike", **values)


def digress(stack: Stack, name: str) -> None:
    stack.write({f"intent:{name}": True})
    stack.turn()


def finish_help(stack: Stack) -> None:
    """Completes the digression, then lets its closing turn pass."""
    stack.write({"helped": True})
    stack.turn()
    stack.turn()


def code(stack: Stack, tool: str) -> str | None:
    refusal = stack.refusal(tool)
    return refusal.code if refusal else None

"""Real turns of the bike desk, and the runs of an agent with tools, as evidence for the guard."""

import json

from benchmarks.guard_runs import Call, as_turn, registry_of
from onrecord import Act
from onrecord.reply.guard import Evidence, check
from onrecord.text.setting import Setting
from tests.rentals import Clock

SETTING = Setting(Clock().now)


def pay_back(amount, rental="R-41"):
    return Act("pay_back", rental, {"amount": amount})


async def confirmed(chat, act):
    return await chat.click((await chat.submit(act)).cards[0].id, "confirm")


async def codes(chat, text):
    return [problem.code for problem in (await chat.check_reply(text)).problems]


def call(name, result, **arguments):
    return Call(name, json.dumps(arguments), result if isinstance(result, str) else json.dumps(result))


def tool_codes(text, *calls, tools=(), earlier=(), **evidence):
    """The verdict on an agent's reply after `calls`. `tools` are calls that it could have made."""
    known = [
        {"function": {"name": each.name, "arguments": each.arguments}} for each in (*calls, *tools, *earlier)
    ]
    registry = registry_of([{"traj": [{"tool_calls": known}]}])
    verdict = check(text, Evidence(registry, SETTING, as_turn(calls), [as_turn(earlier)], **evidence))
    return [problem.code for problem in verdict.problems]

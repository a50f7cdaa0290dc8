"""Recorded runs of a tool-calling agent, as the evidence that a gate would have had at each reply.

Nothing here knows the domain. A call that succeeds is a receipt if its tool changes something and knowledge
if it does not, and a call that fails is a refusal, unless the agent then tried it again with success.
The tools are known by their names and arguments alone.
"""

import inspect
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from onrecord.facts import ActRefused, Knowledge, OperationalOutcome, Receipt, Turn
from onrecord.records.operation import Operation
from onrecord.records.registry import Registry
from onrecord.reply.guard import Evidence
from onrecord.text.setting import Setting

READS = ("get_", "find_", "search_", "list_", "calculate", "think")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str
    result: str

    @property
    def failed(self) -> bool:
        return self.result.startswith("Error")

    @property
    def wrote(self) -> bool:
        return not self.failed and not self.name.startswith(READS)

    def repeats(self, other: "Call") -> bool:
        """The same tool on the same first argument, which is what it acts on."""
        one, two = (list(json.loads(call.arguments).values())[:1] for call in (self, other))
        return self.name == other.name and one == two


@dataclass(frozen=True)
class Reply:
    """`calls` were made since the user last spoke, and the last `fresh` of them since the agent did."""

    id: str
    text: str
    calls: tuple[Call, ...]
    fresh: int
    before: Evidence

    @property
    def writes(self) -> list[int]:
        """The calls that this reply is the first to follow, and so the one to announce."""
        first = len(self.calls) - self.fresh
        return [index for index, call in enumerate(self.calls) if index >= first and call.wrote]

    def evidence(self, calls: Sequence[Call] | None = None) -> Evidence:
        return replace(self.before, turn=as_turn(self.calls if calls is None else calls))


def registry_of(runs: Sequence[dict]) -> Registry:
    arguments: dict[str, dict] = {}
    for message in (message for run in runs for message in run["traj"]):
        for call in message.get("tool_calls") or ():
            given = json.loads(call["function"]["arguments"])
            arguments.setdefault(call["function"]["name"], {}).update(given)
    return Registry([], [_tool(name, list(given)) for name, given in sorted(arguments.items())])


def _tool(name: str, arguments: Sequence[str]) -> Operation:
    def tool(**_: str) -> None:
        pass

    keyword = inspect.Parameter.KEYWORD_ONLY
    tool.__signature__ = inspect.Signature(
        [inspect.Parameter(each, keyword, annotation=str) for each in arguments]
    )
    tool.__annotations__ = dict.fromkeys(arguments, str)
    return Operation(tool, None, name=name, changes=not name.startswith(READS))


def as_turn(calls: Sequence[Call]) -> Turn:
    facts, receipts = [], []
    for number, call in enumerate(calls):
        if call.failed:
            if not any(later.repeats(call) and not later.failed for later in calls[number + 1 :]):
                facts.append(ActRefused(code="tool_error", explanation=call.result))
        elif call.wrote:
            result = call.result if call.result.startswith(("{", "[")) else json.dumps(call.result)
            text = f'{{"arguments": {call.arguments}, "result": {result}}}'
            about = {"event_ids": [], "status_code": f"tool.{call.name}"}
            receipts.append(Receipt(id=str(number), claims=("submission",), text=text, **about))
            facts.append(OperationalOutcome(receipt_id=str(number), **about))
        elif call.result:
            facts.append(Knowledge(chunk_id=str(number), source_id=call.name, text=call.result))
    return Turn(id="turn", text="", facts=tuple(facts), receipts=tuple(receipts))


def replies_of(run: dict, registry: Registry, setting: Setting) -> Iterator[Reply]:
    """On record are the policy, the user's words and the results so far. The agent's own words never are."""
    policy = tuple(message["content"] for message in run["traj"] if message["role"] == "system")
    evidence, calls, fresh, pending = Evidence(registry, setting, texts=policy), (), 0, []
    for index, message in enumerate(run["traj"]):
        if message["role"] == "user":
            earlier = (*evidence.earlier, as_turn(calls)) if calls else evidence.earlier
            evidence = replace(
                evidence, earlier=earlier, user_words=(*evidence.user_words, message["content"])
            )
            calls, fresh = (), 0
        elif message["role"] == "tool":
            asked = pending.pop(0)["function"]
            calls, fresh = (*calls, Call(asked["name"], asked["arguments"], message["content"])), fresh + 1
        elif message["role"] == "assistant":
            pending = list(message.get("tool_calls") or ())
            if message.get("content"):
                yield Reply(
                    f"{run['task_id']}.{run['trial']}.{index}", message["content"], calls, fresh, evidence
                )
                fresh = 0

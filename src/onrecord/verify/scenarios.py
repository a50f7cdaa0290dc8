"""Runs a scenario to its first unmet expectation, or a test to its end."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from onrecord.flow import Flow, Stack
from onrecord.flow.documents import Document, Scenario, Script
from onrecord.verify.driver import Driver
from onrecord.verify.expectations import unmet_expectations
from onrecord.verify.results import Failure, Result, Unmet


def run_scenario(scenario: Scenario, on: Flow | Driver) -> Result:
    batch: dict[str, Any] = {}
    with closing(on if isinstance(on, Driver) else Driver(on)) as driver:
        for index, step in enumerate(scenario.steps):
            if not isinstance(step, str) and step.kind in ("set", "remove"):
                batch[step.value.key] = step.set.value if step.kind == "set" else None
                continue
            if batch:
                driver.write(batch)
                batch = {}
            if unmet := driver.perform(step):
                return Result(
                    scenario.name, (Failure(index, step if isinstance(step, str) else step.kind, unmet),)
                )
    return Result(scenario.name)


def run_script(test: Script, document: Document, flow: Flow) -> Result:
    return Result(test.name, tuple(_script_failures(test, document, Stack(flow))))


def _script_failures(test: Script, document: Document, stack: Stack) -> Iterator[Failure]:
    for index, event in enumerate(test.script):
        if event.kind == "expect":
            yield from (Failure(index, "expect", unmet) for unmet in unmet_expectations(stack, event.expect))
        elif event.kind == "user":
            stack.message()
            stack.turn()
        elif event.kind == "set":
            stack.write(event.set, engine_keys=True)
            stack.settle()
        elif (refusal := stack.refusal(event.tool)) is None:
            stack.write(document.mock_effects.get(event.tool, {}), engine_keys=True)
            stack.succeeded(event.tool)
        elif not any(
            after.expect and event.tool in after.expect.blocked
            for after in test.script[index + 1 : index + 2]
        ):
            yield Failure(
                index, "tool", Unmet(f"{event.tool} runs", f"it is refused ({refusal.code})", refusal.reason)
            )

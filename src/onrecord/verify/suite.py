"""Gathers the scenarios and tests of some files, pairing each scenario file with its flow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from onrecord.errors import InvalidInput
from onrecord.flow import Flow
from onrecord.flow.documents import Document, Scenario, load_document
from onrecord.runtime.app import App
from onrecord.verify.app_driver import AppDriver
from onrecord.verify.results import Result
from onrecord.verify.scenarios import run_scenario, run_script


@dataclass(frozen=True)
class Check:
    """One scenario or test, ready to run."""

    source: str
    name: str
    _run: Callable[[], Result]

    def run(self) -> Result:
        return replace(self._run(), name=self.name)

    def verify(self) -> None:
        """Raises `AssertionError` with the full report if the check fails. This is the call for pytest."""
        __tracebackhide__ = True
        if not (result := self.run()).passed:
            raise AssertionError(f"{self.source}\n{result}")

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Suite:
    checks: tuple[Check, ...]
    warnings: tuple[str, ...]


def collect(*paths: str | Path, on: Flow | App | None = None) -> Suite:
    """Loads every file before anything runs.

    With `on`, a flow or an app, all scenarios run on that and scenario files need no document.
    """
    loaded = [load_document(path) for path in paths]
    checks: list[Check] = []
    documents = [item for item in loaded if isinstance(item, Document)]
    for index, (path, item) in enumerate(zip(paths, loaded, strict=True)):
        if isinstance(item, Document):
            checks += _embedded(item, "", on)
        elif on is not None:
            checks.append(_scenario(str(path), "", item, on))
        else:
            documents.append(partner := _partner(Path(path), [*reversed(loaded[:index]), *loaded[index:]]))
            checks.append(_scenario(str(path), "", item, partner.flow))
    warnings = dict.fromkeys(warning for document in documents for warning in document.warnings)
    return Suite(tuple(checks), tuple(warnings))


def _scenario(source: str, prefix: str, scenario: Scenario, on: Flow | App) -> Check:
    return Check(
        source,
        prefix + scenario.name,
        lambda: run_scenario(scenario, AppDriver(on, scenario) if isinstance(on, App) else on),
    )


def _embedded(document: Document, prefix: str, on: Flow | App | None) -> Iterator[Check]:
    flow = document.flow if document.has_flow else _admitting_everything(document)
    for scenario in document.scenarios:
        yield _scenario(document.source, prefix, scenario, on or flow)
    for test in document.tests:
        yield Check(document.source, prefix + test.name, partial(run_script, test, document, flow))
    for skill in document.skills:
        yield from _embedded(skill, f"{prefix}{skill.name}/", None)


def _admitting_everything(document: Document) -> Flow:
    called = (event.tool for test in document.tests for event in test.script if event.kind == "tool")
    return document.flow.with_ambient(*document.mock_effects, *called)


def _partner(path: Path, nearest_first: Sequence[Document | Scenario]) -> Document:
    partner = next((item for item in nearest_first if isinstance(item, Document)), None) or _sibling(path)
    if not partner.has_flow:
        raise InvalidInput(f"{path}: {partner.source} has no flow of its own to run this scenario on.")
    return partner


def _sibling(path: Path) -> Document:
    parts = path.name.split(".")
    for length in range(len(parts) - 1, 0, -1):
        for suffix in ("json", "yaml", "yml"):
            candidate = path.with_name(".".join([*parts[:length], "spec", suffix]))
            if candidate.is_file() and isinstance(found := load_document(candidate), Document):
                return found
    raise InvalidInput(
        f"{path}: This scenario has no flow. Name its document too, or put {parts[0]}.spec.json beside it."
    )

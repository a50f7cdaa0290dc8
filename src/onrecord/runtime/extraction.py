"""The gettext template of an app: every text that it would look up, with a note for the translator.

Declarations are read from the app itself. Sentences inside functions are read from the files that define them.
"""

import inspect
from collections.abc import Iterable, Iterator
from enum import Enum
from io import BytesIO
from pathlib import Path
from types import CodeType
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from onrecord.errors import InvalidInput
from onrecord.facts.english import SENTENCES, SINGULARS
from onrecord.facts.po import ACTION
from onrecord.facts.wording import choice_label
from onrecord.flow import Flow
from onrecord.records import phrasing
from onrecord.records.arguments import Argument
from onrecord.records.fields import looks_of
from onrecord.records.hooks import Function, Hook
from onrecord.records.marks import parts_of
from onrecord.records.operation import Operation
from onrecord.records.registry import Registry, Signature
from onrecord.records.workflow import Workflow
from onrecord.text.names import humanize
from onrecord.turn.steering.binding import BoundFlow

# The calls that take a text, and which of their arguments it is.
_CALLS: dict[str, Any] = {"Refuse": (2,), "disclose": (1,), "translate": (1,)}


class Entry(NamedTuple):
    text: str
    note: str
    context: str | None = None


def template(
    registry: Registry, flow: BoundFlow | None, sources: Iterable[str | Path], *, built_in: bool
) -> str:
    own = [each for each in registry.signatures.values() if each.operation.role not in ("hand_off", "intent")]
    functions = [function for each in own for function in _functions(each.operation)]
    functions += [each.unavailable.function for each in registry.workflows.values() if each.unavailable]
    entries = [
        *(entry for workflow in registry.workflows.values() for entry in _of_workflow(workflow)),
        *(entry for signature in own for entry in _of_operation(signature)),
        *(entry for slot in (flow.slots.values() if flow else ()) for entry in _of_argument(slot)),
        *(_of_flow(flow.flow) if flow else ()),
        *(entry for path in _files(functions, sources) for entry in _in_source(path)),
    ]
    catalog = Catalog(header_comment="", fuzzy=False, charset="utf-8")
    for text, note, context in entries:
        if text.strip():
            catalog.add(text, auto_comments=[note], context=context)
    for key, text in SENTENCES.items() if built_in else ():
        forms = (SINGULARS[key], text) if key in SINGULARS else text
        catalog.add(
            forms, auto_comments=["Built in. Leave it empty to keep the shipped sentence."], context=key
        )
    written = BytesIO()
    write_po(written, catalog, width=110)
    return written.getvalue().decode()


def _of_workflow(workflow: Workflow[Any]) -> Iterator[Entry]:
    yield Entry(workflow.noun, "A kind of record, without an article.")
    if isinstance(workflow.label, str):
        yield Entry(workflow.label, "What one record is called, without an article.")
    yield from _of_type(workflow.record, set())
    hooks = (workflow.phase, workflow.outcome, workflow.obligations)
    for function in (*hooks, workflow.unavailable and workflow.unavailable.function):
        for text in _constants(getattr(function, "__code__", None)):
            if text != getattr(function, "__doc__", None):
                yield Entry(
                    choice_label(text) if text.isidentifier() else text, f"Said of each {workflow.noun}."
                )


def _of_operation(signature: Signature) -> Iterator[Entry]:
    operation = signature.operation
    yield Entry(operation.summary, f"The summary of {operation.name}.")
    for action in phrasing.translatable(signature):
        yield Entry(action, "An infinitive that fits “Shall I …?”. Add the articles.", ACTION)
    for role, sentence in operation.hooks.sentences.items():
        if isinstance(sentence, str):
            yield Entry(sentence, f"{role}= of {operation.name}.")
    for name, question in operation.questions.items():
        yield Entry(question, f"Asks for {name}.")
    for target in signature.targets:
        yield Entry(target.label, "A kind of record, without an article.")
    for argument in signature.arguments.values():
        yield from _of_argument(argument)


def _of_argument(argument: Argument) -> Iterator[Entry]:
    yield Entry(argument.label, "What a value is called, without an article.")
    yield Entry(argument.field.description or "", f"Says why {argument.name} is needed.")
    yield from _of_type(argument.field.annotation, set())


def _of_type(annotation: Any, seen: set[type]) -> Iterator[Entry]:
    for part in parts_of(annotation):
        if get_origin(part) is Literal:
            choices = [each for each in get_args(part) if isinstance(each, str | Enum)]
            yield from (Entry(choice_label(each), "A choice.") for each in choices)
        elif isinstance(part, type) and not get_origin(part) and part not in seen:
            seen.add(part)
            yield from _of_class(part, seen)


def _of_class(kind: Any, seen: set[type]) -> Iterator[Entry]:
    if issubclass(kind, Enum):
        yield from (Entry(choice_label(each), "A choice.") for each in kind)
    for name, look in (looks_of(kind) or {}).items():
        if not look.internal:
            yield Entry(look.label, "What a value is called, without an article.")
            fields = getattr(kind, "model_fields", None)
            yield from _of_type(fields[name].annotation if fields else get_type_hints(kind)[name], seen)


def _of_flow(flow: Flow) -> Iterator[Entry]:
    for step in flow.all_steps.values():
        yield Entry(step.ask or "", f"Said at the step {step.id}.")
        yield Entry(step.verbatim or "", f"Must be said word for word at the step {step.id}.")
    for key, declared in flow.state.items():
        yield Entry(declared.description or humanize(key), "Something that has to come first.")
    for name, question in (flow.questions or {}).items():
        yield Entry(humanize(name), "What a value is called, without an article.")
        yield from (Entry(choice_label(option), "A choice.") for option in question.options({}))


def _constants(code: CodeType | None) -> Iterator[str]:
    """The keys of a dict display are compiled into one tuple."""
    for constant in code.co_consts if code else ():
        if isinstance(constant, CodeType):
            yield from _constants(constant)
        else:
            items = constant if isinstance(constant, tuple) else (constant,)
            yield from (item for item in items if isinstance(item, str))


def _functions(operation: Operation) -> Iterator[Function]:
    hooks = operation.hooks
    yield operation.function
    single = (hooks.effect and hooks.effect.hook, hooks.requires)
    several = (*hooks.loads.values(), *hooks.options.values(), *hooks.sentences.values())
    yield from (hook.function for hook in (*single, *several) if isinstance(hook, Hook))


def _files(functions: Iterable[Function], sources: Iterable[str | Path]) -> list[Path]:
    codes = (getattr(inspect.unwrap(function), "__code__", None) for function in functions)
    files = [path for code in codes if code and (path := Path(code.co_filename)).is_file()]
    for source in map(Path, sources):
        if not source.exists():
            raise InvalidInput(f"{source} does not exist. Name a Python file, or a folder of them.")
        files += sorted(source.rglob("*.py")) if source.is_dir() else [source]
    return list(dict.fromkeys(path.resolve() for path in files))


def _in_source(path: Path) -> Iterator[Entry]:
    for line, text, *_ in extract_from_file("python", path, keywords=_CALLS):
        if isinstance(text, str):
            yield Entry(text, f"{path.name}, line {line}.")

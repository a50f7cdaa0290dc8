"""The Schema-Guided Dialogue data as typed values, and an onrecord app for any service in its schemas.

Values stay in the data's canonical spelling ("2019-03-01", "19:30", "True") outside the app, and typed inside it.
"""

import gzip
import json
import re
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal
from inspect import Parameter, Signature
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, create_model

from onrecord import App, Currency, Workflow

# The day on which every dialogue takes place.
TODAY = datetime(2019, 3, 1, 9, 0, tzinfo=UTC)
NO_PREFERENCE = "dontcare"

Values = Mapping[str, str]


@dataclass(frozen=True)
class Intent:
    name: str
    description: str
    transactional: bool
    required: tuple[str, ...]
    defaults: Values

    @property
    def operation(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", self.name).lower()

    @property
    def slots(self) -> tuple[str, ...]:
        return (*self.required, *self.defaults)

    def with_defaults(self, values: Values) -> dict[str, str]:
        return {slot: value for slot, value in {**self.defaults, **values}.items() if value != NO_PREFERENCE}


@dataclass(frozen=True)
class Service:
    """`choices` holds the possible values of each categorical slot."""

    name: str
    intents: Mapping[str, Intent]
    choices: Mapping[str, list[str]]
    descriptions: Mapping[str, str]

    def type_of(self, slot: str) -> Any:
        """The schemas have no types, so a slot's name and possible values decide."""
        words = slot.split("_")
        if choices := self.choices.get(slot):
            if {*choices} == {"True", "False"}:
                return bool
            return int if all(each.isdecimal() for each in choices) else Literal[tuple(choices)]
        if words[-1] == "amount":
            return Annotated[Decimal, Currency("USD")]
        if words[:2] == ["number", "of"] or words[-1] == "length":
            return int
        return {"date": date, "time": time}.get(words[-1], str)


@dataclass(frozen=True)
class Call:
    """A call of a service, with its defaults filled in."""

    intent: str
    values: Values


@dataclass(frozen=True)
class Utterance:
    """`acts` maps each dialogue act to its slots' canonical values; `spellings` maps what was said to those.

    `offers` has one row of values for each thing that the system offers.
    """

    text: str
    acts: Mapping[str, Values]
    spellings: Mapping[tuple[str, str], str]
    offers: list[Values]


@dataclass(frozen=True)
class Exchange:
    """A user's turn with its annotated intent and state, then the system's call, results and reply."""

    user: Utterance
    intent: Intent | None
    state: Mapping[str, list[str]]
    call: Call | None
    results: list[Values]
    system: Utterance


@dataclass(frozen=True)
class Dialogue:
    id: str
    service: Service
    exchanges: list[Exchange]


Backend = Callable[[Call], Any]


def load_services(folder: Path) -> dict[str, Service]:
    return {
        each["service_name"]: Service(
            each["service_name"],
            {intent["name"]: _intent(intent) for intent in each["intents"]},
            {slot["name"]: slot["possible_values"] for slot in each["slots"] if slot["is_categorical"]},
            {slot["name"]: slot.get("description", "") for slot in each["slots"]},
        )
        for each in json.loads((folder / "schema.json").read_bytes())
    }


def load_dialogues(folder: Path) -> Iterator[Dialogue]:
    """The single-service dialogues of one split, from plain or gzipped files."""
    services = load_services(folder)
    for path in sorted(folder.glob("dialogues_*.json*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for each in json.loads(data):
            if len(each["services"]) == 1:
                service, turns = services[each["services"][0]], each["turns"]
                pairs = zip(turns[::2], turns[1::2], strict=True)
                yield Dialogue(each["dialogue_id"], service, [_exchange(service, *pair) for pair in pairs])


def read_command_line(description: str | None, argv: list[str] | None) -> tuple[list[Dialogue], bool]:
    """The dialogues that `--data` names, and whether a transcript is wanted."""
    parser = ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, required=True, help="one split: schema.json and dialogues_*.json"
    )
    parser.add_argument("--transcript", action="store_true", help="print every message, reply and finding")
    options = parser.parse_args(argv)
    # The data's own root stands for its dev split.
    folder = options.data / "dev" if (options.data / "dev").is_dir() else options.data
    try:
        dialogues = list(load_dialogues(folder))
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the dialogues: {error}")
    if not dialogues:
        parser.error(f"{folder} has no single-service dialogues in files named dialogues_*.json")
    return dialogues, options.transcript


def build_app(service: Service, backend: Backend, **settings: Any) -> App:
    """A transactional intent creates a record, and `backend` is its effect. Any other intent is a look-up."""
    intents = service.intents.values()
    app = App([_workflow(service, each, backend) for each in intents if each.transactional], **settings)
    for intent in intents:
        if not intent.transactional:
            app.tool(changes=False)(_declared(service, intent, _caller(intent, backend)))
    return app


def canonical(value: object) -> str:
    """A typed value as the data spells it."""
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return NO_PREFERENCE if value is None else str(value)


def _workflow(service: Service, intent: Intent, backend: Backend) -> Workflow[Any]:
    fields = {each.name: (each.annotation, ...) for each in _parameters(service, intent)}
    record = create_model(intent.name, **fields)
    # A service may have two transactional intents, and a workflow's name is unique in its app.
    alone = sum(each.transactional for each in service.intents.values()) == 1
    workflow = Workflow("request" if alone else f"{intent.operation}_request", record, label="your request")
    operation = workflow.operation(creates=True)(
        _declared(service, intent, lambda **values: record(**values))
    )
    operation.effect(_caller(intent, backend))
    return workflow


def _caller(intent: Intent, backend: Backend) -> Callable[..., Any]:
    async def call(**given: Any) -> Any:
        values = {slot: canonical(given[slot]) for slot in intent.slots}
        return backend(Call(intent.name, {slot: v for slot, v in values.items() if v != NO_PREFERENCE}))

    return call


def _declared(service: Service, intent: Intent, function: Any) -> Callable[..., Any]:
    """The function as if it had been written by hand for this intent."""
    function.__name__, function.__doc__ = intent.operation, intent.description
    function.__signature__ = Signature(list(_parameters(service, intent)))
    return function


def _parameters(service: Service, intent: Intent) -> Iterator[Parameter]:
    for slot in intent.slots:
        kind, default = service.type_of(slot), intent.defaults.get(slot, Parameter.empty)
        if default == NO_PREFERENCE:
            kind, default = kind | None, None
        elif default is not Parameter.empty:
            default = TypeAdapter(kind).validate_strings(default)
        described = Annotated[kind, Field(description=service.descriptions[slot])]
        yield Parameter(slot, Parameter.KEYWORD_ONLY, annotation=described, default=default)


def _intent(data: dict[str, Any]) -> Intent:
    required = tuple(data["required_slots"])
    return Intent(
        data["name"], data["description"], data["is_transactional"], required, data["optional_slots"]
    )


def _exchange(service: Service, user: dict[str, Any], system: dict[str, Any]) -> Exchange:
    state, reply = user["frames"][0]["state"], system["frames"][0]
    call = None
    if made := reply.get("service_call"):
        call = Call(made["method"], service.intents[made["method"]].with_defaults(made["parameters"]))
    return Exchange(
        _utterance(user),
        service.intents.get(state["active_intent"]),
        state["slot_values"],
        call,
        reply.get("service_results", []),
        _utterance(system),
    )


def _utterance(turn: dict[str, Any]) -> Utterance:
    acts: dict[str, dict[str, str]] = {}
    spellings = {}
    for action in turn["frames"][0]["actions"]:
        slots = acts.setdefault(action["act"], {})
        for said, value in zip(action["values"], action["canonical_values"], strict=True):
            slots[action["slot"]] = spellings[action["slot"], said] = value
    offered = {a["slot"]: a["canonical_values"] for a in turn["frames"][0]["actions"] if a["act"] == "OFFER"}
    rows = range(max(map(len, offered.values()), default=0))
    offers = [{slot: values[row % len(values)] for slot, values in offered.items()} for row in rows]
    return Utterance(turn["utterance"], acts, spellings, offers)


async def conversations(dialogues, make_fake):
    """Each dialogue with a new conversation in its service's app, and the fake service behind that app."""
    ordered = sorted(dialogues, key=lambda dialogue: dialogue.service.name)
    with TemporaryDirectory() as folder:
        for service, its_dialogues in groupby(ordered, lambda dialogue: dialogue.service):
            fake = make_fake(service)
            db = f"sqlite:///{folder}/{service.name}.db"
            async with build_app(service, fake, db=db, clock=lambda fake=fake: fake.now) as app:
                for dialogue in its_dialogues:
                    yield dialogue, app.conversation(dialogue.id, user=dialogue.id), fake

"""One value that a user gives to an operation: its type, its choices, and why a value is rejected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR, MINYEAR, datetime
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, PydanticUserError, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails, to_json

from onrecord.errors import DefinitionError
from onrecord.facts.wording import Wording, choice_label
from onrecord.records.fields import COLLECTIONS, Look, leaves, looks_of, show
from onrecord.records.marks import bare_type
from onrecord.text.money import Money
from onrecord.text.names import end_sentence, is_plural

NUMBERS = (int, float, Decimal)
# Decimal arithmetic keeps 28 digits, and would silently round a sum with anything wider.
MAX_DIGITS = 18


@dataclass(frozen=True, slots=True)
class Choice:
    """A value, in its JSON form, that can be picked by its label."""

    value: Any
    label: str


class Rejected(Exception):
    """The value cannot be used; `parts` names the members at fault when it is a model's."""

    def __init__(self, reason: str | None, parts: tuple[str, ...] = ()) -> None:
        self.reason = reason
        self.parts = parts


@dataclass(frozen=True)
class Argument:
    """`type` is the bare type of the value or, when `many`, of each item. A model's fields are its `parts`."""

    name: str
    look: Look
    field: FieldInfo
    adapter: TypeAdapter[Any]
    type: Any
    many: bool
    required: bool
    choices: tuple[Choice, ...]
    parts: tuple["Argument", ...]

    @classmethod
    def of(cls, name: str, field: FieldInfo, owner: str, *, nested: bool = False) -> "Argument":
        annotation = field.rebuild_annotation()
        try:
            adapter: TypeAdapter[Any] = TypeAdapter(annotation)
        except PydanticUserError as error:
            raise DefinitionError(
                f"Parameter {name!r} of {owner} has a type that pydantic cannot validate ({annotation}). "
                "Use a plain type or a model; reach your own clients through `ctx.deps`."
            ) from error
        kind = bare_type(annotation)
        many = (get_origin(kind) or kind) in (*COLLECTIONS, Sequence)
        if many:
            kind = bare_type(next(iter(get_args(kind)), Any))
        is_model = isinstance(kind, type) and issubclass(kind, BaseModel) and looks_of(kind) is not None
        fields = kind.model_fields.items() if is_model and not many and not nested else ()
        return cls(
            name=name,
            look=Look.of(name, annotation, field.title),
            field=field,
            adapter=adapter,
            type=kind,
            many=many,
            required=field.is_required(),
            choices=tuple(_choices(kind)),
            parts=tuple(cls.of(part, info, owner, nested=True) for part, info in fields),
        )

    @property
    def label(self) -> str:
        return self.look.label

    @property
    def counted(self) -> str | None:
        """What a whole number counts, if its label says: "nights"."""
        things = self.label.removeprefix("number of ")
        return things if self.type is int and not self.many and is_plural(things) else None

    def called(self, wording: Wording) -> str:
        return wording.translate(self.label)

    def choices_in(self, wording: Wording) -> list[Choice]:
        if self.type is bool:
            return [Choice(each.value, wording.scalar(each.value)) for each in self.choices]
        return [Choice(each.value, wording.translate(each.label)) for each in self.choices]

    def _quantity(self, wording: Wording) -> str:
        """The label as the subject of a sentence, which English wants in the singular."""
        if wording.language == "en" and self.counted and self.called(wording) == self.label:
            return f"number of {self.counted}"
        return self.called(wording)

    @property
    def default(self) -> Any:
        return self.field.get_default(call_default_factory=True)

    @property
    def is_amount(self) -> bool:
        named_so = self.label.rpartition(" ")[2] in ("amount", "sum")
        return not self.many and (self.type is Money or self.look.currency is not None or named_so)

    def parse(self, given: Any, wording: Wording) -> Any:
        """The typed value for the JSON that was given, or `Rejected` with a reason for the customer."""
        items = given if isinstance(given, list) else [given]
        if self.type in NUMBERS and any(isinstance(item, bool) for item in items):
            raise self.invalid(wording)
        try:
            value = self.adapter.validate_json(to_json(given), by_name=True)
        except ValidationError as error:
            raise self._rejection(error.errors(), wording) from None
        if not all(_is_sane(leaf) for _, leaf in leaves(value)):
            raise self.invalid(wording)
        return value

    def invalid(self, wording: Wording) -> Rejected:
        if self.choices and self.type is not bool:
            labels = wording.listing([choice.label for choice in self.choices_in(wording)], either=True)
            return Rejected(wording.say("invalid.choice", label=self.called(wording), choices=labels))
        key = "invalid.whole" if self.type is int else "invalid.number" if self.type in NUMBERS else "invalid"
        return Rejected(wording.say(key, label=self._quantity(wording)))

    def _rejection(self, errors: list[ErrorDetails], wording: Wording) -> Rejected:
        at_fault = {error["loc"][0]: error for error in reversed(errors) if error["loc"]}
        if parts := [part for part in self.parts if part.name in at_fault]:
            wrong = next((part for part in parts if at_fault[part.name]["type"] != "missing"), None)
            reason = wrong._rejection([at_fault[wrong.name]], wording).reason if wrong else None
            return Rejected(reason, tuple(part.name for part in parts))
        kind, context = errors[0]["type"], errors[0].get("ctx", {})
        if kind == "value_error":
            return Rejected(end_sentence(wording.translate(str(context["error"]))))
        if kind in _LIMITS:
            limit = context.get(_LIMITS[kind])
            shown = show(limit, wording, self.look) if kind.endswith(("than", "equal", "_of")) else limit
            return Rejected(
                wording.say(f"invalid.{kind}", label=self._quantity(wording), limit=shown, count=limit)
            )
        return self.invalid(wording)


# Pydantic's error types that have a sentence of their own, and where each keeps its limit.
_LIMITS = {
    "greater_than": "gt",
    "greater_than_equal": "ge",
    "less_than": "lt",
    "less_than_equal": "le",
    "multiple_of": "multiple_of",
    "decimal_max_places": "decimal_places",
    "string_too_short": "min_length",
    "string_too_long": "max_length",
    "too_short": "min_length",
    "too_long": "max_length",
}


def _choices(kind: Any) -> Iterator[Choice]:
    if kind is bool:
        yield from (Choice(True, "yes"), Choice(False, "no"))
    elif isinstance(kind, type) and issubclass(kind, Enum):
        yield from (Choice(member.value, choice_label(member)) for member in kind)
    elif get_origin(kind) is Literal:
        yield from (Choice(getattr(each, "value", each), choice_label(each)) for each in get_args(kind))


def _is_sane(value: object) -> bool:
    if isinstance(value, Money):
        return _is_sane(value.amount)
    if isinstance(value, datetime):
        # At the calendar's very ends, a change of zone overflows.
        return MINYEAR < value.year < MAXYEAR
    if isinstance(value, Decimal):
        exponent = value.as_tuple().exponent
        return isinstance(exponent, int) and exponent >= -MAX_DIGITS and value.adjusted() < MAX_DIGITS
    return not isinstance(value, float) or abs(value) < 10**MAX_DIGITS

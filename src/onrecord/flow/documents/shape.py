"""The base of every document shape, and the wording of what is wrong with one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    model_validator,
)

from onrecord.flow.faults import Fault, suggest

Name: TypeAlias = Annotated[str, Field(min_length=1)]
# In JSON, 2.0 is a whole number.
_WHOLE = BeforeValidator(
    lambda value: int(value) if isinstance(value, float) and value.is_integer() else value
)
Count: TypeAlias = Annotated[int, Field(ge=0), _WHOLE]
Positive: TypeAlias = Annotated[int, Field(ge=1), _WHOLE]

ABSENT: Any = None  # the default of a key that may be left out but cannot be null

# Unions choose their branch by the JSON type, so an error speaks of one branch only.
BY_TYPE = Discriminator(lambda value: "<text>" if isinstance(value, str) else "<other>")
TEXT, OTHER = Tag("<text>"), Tag("<other>")

_EXPECTED = {
    "model_type": "an object",
    "model_attributes_type": "an object",
    "dict_type": "an object",
    "list_type": "a list",
    "tuple_type": "a list",
    "string_type": "text",
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
}


@dataclass(frozen=True)
class _Stray:
    """Stands in for the value of an unknown key, to carry the known ones into the error."""

    known: tuple[str, ...]


def _nullable(schema: dict[str, Any]) -> None:
    for name, field in schema["properties"].items():
        field.pop("title", None)
        if name not in schema.get("required", ()) and {"type": "null"} not in field.get("anyOf", ()):
            schema["properties"][name] = {"anyOf": [field, {"type": "null"}]} if field else {}


def _single(schema: dict[str, Any]) -> None:
    schema.update(minProperties=1, maxProperties=1)
    for field in schema["properties"].values():
        field.pop("title", None)
        field.pop("default", None)


class Shape(BaseModel):
    """Takes values of exactly the declared types. A null in an optional field is the same as no field."""

    model_config = ConfigDict(
        strict=True, frozen=True, extra="forbid", defer_build=True, json_schema_extra=_nullable
    )
    one_key: ClassVar[bool] = False

    @classmethod
    def document_keys(cls) -> dict[str, bool]:
        """Each key of the document form, and whether it is required."""
        return {field.alias or name: field.is_required() for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _screen(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = cls.document_keys()
        if cls.one_key and len(given) != 1 and given.keys() <= keys.keys():
            found = f"this has {', '.join(given)}" if given else f"use one of: {', '.join(keys)}"
            raise ValueError(f"Expected an object with exactly one key; {found}")
        forbids = cls.model_config["extra"] == "forbid"
        return {
            key: _Stray(tuple(keys)) if forbids and key not in keys else value
            for key, value in given.items()
            if value is not None or cls.one_key or keys.get(key, True)
        }


class OneKey(Shape):
    """An object whose single key says what it is."""

    model_config = ConfigDict(json_schema_extra=_single)
    one_key = True

    @property
    def _field(self) -> str:
        return next(iter(self.model_fields_set))

    @property
    def kind(self) -> str:
        return self._field.rstrip("_")

    @property
    def value(self) -> Any:
        return getattr(self, self._field)


def faults_of(error: ValidationError) -> Iterator[Fault]:
    for found in error.errors(include_url=False):
        place = tuple(part for part in found["loc"] if not str(part).startswith("<"))
        given, kind = found["input"], found["type"]
        if isinstance(given, _Stray):
            yield Fault(place, f"Unknown key. {suggest(str(place[-1]), given.known)}")
        elif kind == "missing":
            yield Fault(place, "This is required. Add it.")
        elif kind in _EXPECTED:
            mend = " Put it in quotes." if kind == "string_type" and isinstance(given, int | float) else ""
            yield Fault(place, f"Expected {_EXPECTED[kind]}, found {_json_type(given)}.{mend}")
        else:
            yield Fault(
                place, found["msg"].removeprefix("Value error, ").replace("Input should be", "Expected") + "."
            )


def _json_type(value: Any) -> str:
    """Names the type and never the value, which may be one to redact."""
    names = {dict: "an object", list: "a list", str: "text", bool: "a boolean", type(None): "null"}
    return names.get(type(value), "a number")

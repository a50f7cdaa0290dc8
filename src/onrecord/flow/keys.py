"""The flow's state: flat keys that hold JSON values, some of which belong to the engine."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from onrecord.errors import InvalidInput

Values: TypeAlias = Mapping[str, Any]

ENGINE_PREFIXES = ("repair:", "correction:", "verbatim:", "decision:", "derived:", "confirmed:")


def is_engine_key(key: str) -> bool:
    """Whether only the engine may write this key."""
    return key.startswith(ENGINE_PREFIXES)


def confirmed_key(tool: str) -> str:
    """The key that stands for the user's yes to a card of this tool."""
    return f"confirmed:{tool}"


def escalate_key(step: str) -> str:
    return f"repair:{step}:escalate"


def reprompt_key(step: str) -> str:
    return f"repair:{step}:reprompt"


def verbatim_key(step: str) -> str:
    return f"verbatim:{step}"


def correction_key(slot: str) -> str:
    return f"correction:{slot}"


def decision_key(question: str) -> str:
    return f"decision:{question}"


def read(values: Values, key: str) -> Any:
    """The key's value, else its computed value, else None."""
    value = values.get(key)
    return values.get("derived:" + key) if value is None else value


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def same_json(left: Any, right: Any) -> bool:
    """Deep equality in which 1 equals 1.0 and, unlike in Python, does not equal true."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_json(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_json, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def as_json(value: Any, key: str) -> Any:
    """A private copy of the value, which is sure to come back unchanged from a saved stack."""
    if value is None or type(value) in (str, bool, int) or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, list | tuple):
        return [as_json(item, key) for item in value]
    if isinstance(value, Mapping) and all(isinstance(name, str) for name in value):
        return {name: as_json(item, key) for name, item in value.items()}
    raise InvalidInput(
        f"The flow key {key!r} cannot hold this {type(value).__name__}. Use text, a finite number, "
        "a boolean, or lists and string-keyed dicts of those."
    )

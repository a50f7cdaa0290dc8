"""The shape that a model answers in. Parsing checks only the shape: `vetting` decides what to believe.

The schema is the same for every app and turn, so providers cache it, and it fits their strict modes.
"""

import json
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

Kind = Literal[
    "act",
    "correct",
    "add",
    "revert",
    "withdraw",
    "condition",
    "either",
    "what_if",
    "ask_record",
    "list_records",
    "ask_possible",
    "ask_other",
    "tell",
    "remark",
    "unclear",
    "file",
]

MOST_MOVES, MOST_VALUES, LONGEST_ANSWER = 20, 50, 32_000


def _as_text(value: Any) -> Any:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _as_pairs(values: Any) -> Any:
    """A model that no grammar holds to the schema tends to write an object."""
    if not isinstance(values, dict):
        return values or []
    return [{"name": name, "value": value} for name, value in values.items()]


Text = Annotated[str | None, BeforeValidator(_as_text)]


class Pair(BaseModel):
    name: str
    value: Text = None


class Claim(BaseModel):
    """What the model says that some `words` of the message mean."""

    words: str
    kind: Kind
    name: str | None = None
    target: Text = None
    values: Annotated[list[Pair], BeforeValidator(_as_pairs), Field(max_length=MOST_VALUES)] = []


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def schema() -> dict[str, Any]:
    text, optional = {"type": "string"}, {"type": ["string", "null"]}
    move = _object(
        words=text,
        kind={"type": "string", "enum": list(get_args(Kind))},
        name=optional,
        target=optional,
        values={"type": "array", "items": _object(name=text, value=optional)},
    )
    return _object(moves={"type": "array", "items": move})


def claims_in(answer: str) -> list[Claim]:
    """The well-formed moves of the first JSON object, which may stand in prose or a code fence."""
    if len(answer) > LONGEST_ANSWER or "{" not in answer:
        return []
    try:
        # As text, 0.1 stays exact.
        found, _ = json.JSONDecoder(parse_float=str).raw_decode(answer, answer.index("{"))
    except (ValueError, RecursionError):
        return []
    moves = found.get("moves")
    if not isinstance(moves, list) or len(moves) > MOST_MOVES:
        return []
    return [claim for move in moves if (claim := _claim(move))]


def _claim(move: Any) -> Claim | None:
    try:
        return Claim.model_validate(move)
    except (ValidationError, RecursionError):
        return None

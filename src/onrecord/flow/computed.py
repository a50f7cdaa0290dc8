"""Expressions for computed keys. One that cannot be worked out has no value; it never raises."""

import json
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from onrecord.errors import DefinitionError
from onrecord.flow.keys import Values, as_json, is_number, read, same_json

_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    "add": lambda *numbers: sum(numbers),
    "mul": lambda *numbers: math.prod(numbers),
    "min": lambda *numbers: min(numbers, default=None),
    "max": lambda *numbers: max(numbers, default=None),
    "sub": operator.sub,
    "div": operator.truediv,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}
_ON_ANYTHING: dict[str, Callable[..., Any]] = {
    "eq": lambda left, right: None if left is None or right is None else same_json(left, right),
    "all": lambda *items: all(item is True for item in items),
    "any": lambda *items: any(item is True for item in items),
    "not": lambda item: item is not True,
    "if": lambda when, then, otherwise: then if when is True else otherwise,
    "coalesce": lambda *items: next((item for item in items if item is not None), None),
    "concat": lambda *items: "".join(map(as_text, items)),
}
_ARITY = {"const": 1, "key": 1, "not": 1, "if": 3} | dict.fromkeys(
    ("sub", "div", "gt", "gte", "lt", "lte", "eq"), 2
)
_OPERATORS = ("const", "key", "count_true", *_ON_NUMBERS, *_ON_ANYTHING)


def as_text(value: Any) -> str:
    """Text bare, an absent value as nothing, the rest as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True, init=False)
class Expr:
    """An operator and its operands, as in `Expr("max", value_of("age"), 18)`. Bare values are constants."""

    op: str
    operands: tuple[Any, ...]

    def __init__(self, op: str, *operands: Any) -> None:
        if op not in _OPERATORS:
            raise DefinitionError(f"{op!r} is not an operator. Use one of: {', '.join(_OPERATORS)}.")
        if len(operands) != _ARITY.get(op, len(operands)):
            raise DefinitionError(f"{op!r} takes {_ARITY[op]} operands, not {len(operands)}.")
        if op in ("const", "key", "count_true"):
            operands = tuple(as_json(operand, op) for operand in operands)
        else:
            operands = tuple(item if isinstance(item, Expr) else Expr("const", item) for item in operands)
        object.__setattr__(self, "op", op)
        object.__setattr__(self, "operands", operands)

    def evaluate(self, values: Values) -> Any:
        if self.op == "const":
            return self.operands[0]
        if self.op == "key":
            return read(values, self.operands[0])
        if self.op == "count_true":
            return sum(read(values, key) is True for key in self.operands)
        operands = [operand.evaluate(values) for operand in self.operands]
        if self.op in _ON_ANYTHING:
            return _ON_ANYTHING[self.op](*operands)
        if not all(map(is_number, operands)):
            return None
        try:
            result = _ON_NUMBERS[self.op](*operands)
            return result if result is not None and math.isfinite(result) else None
        except ArithmeticError:
            return None

    def reads(self, *, negated: bool = True) -> Iterator[str]:
        """The keys that it reads. `negated=False` leaves out whatever stands under a `not`."""
        if self.op in ("key", "count_true"):
            yield from self.operands
        elif self.op != "const" and (negated or self.op != "not"):
            for operand in self.operands:
                yield from operand.reads(negated=negated)

    def __add__(self, other: "Expr | float") -> "Expr":
        return Expr("add", self, other)

    def __sub__(self, other: "Expr | float") -> "Expr":
        return Expr("sub", self, other)

    def __mul__(self, other: "Expr | float") -> "Expr":
        return Expr("mul", self, other)

    def __truediv__(self, other: "Expr | float") -> "Expr":
        return Expr("div", self, other)

    def __gt__(self, other: "Expr | float") -> "Expr":
        return Expr("gt", self, other)

    def __ge__(self, other: "Expr | float") -> "Expr":
        return Expr("gte", self, other)

    def __lt__(self, other: "Expr | float") -> "Expr":
        return Expr("lt", self, other)

    def __le__(self, other: "Expr | float") -> "Expr":
        return Expr("lte", self, other)


def value_of(key: str) -> Expr:
    """The value of a state key, to compute with."""
    return Expr("key", key)

"""Guards and expressions as documents write them, both ways."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Discriminator, Field, Strict, Tag

from onrecord.errors import DefinitionError
from onrecord.flow import guards
from onrecord.flow.computed import Expr
from onrecord.flow.documents.shape import ABSENT, BY_TYPE, OTHER, TEXT, Name, OneKey, Shape
from onrecord.flow.guards import Guard


class Bound(OneKey):
    at_least: float = ABSENT
    at_most: float = ABSENT


_Expected: TypeAlias = Annotated[
    Annotated[bool, Tag("<flag>")] | Annotated[str, TEXT] | Annotated[Bound, OTHER],
    Discriminator(lambda value: {bool: "<flag>", str: "<text>"}.get(type(value), "<other>")),
]
_OneAnswer: TypeAlias = Annotated[dict[str, _Expected], Field(min_length=1, max_length=1)]


class GuardObject(OneKey):
    is_true: Name = ABSENT
    is_set: Name = ABSENT
    eq: Annotated[tuple[Name, Any], Strict(False)] = ABSENT
    captured: list[Name] = ABSENT
    called_ok: Name = ABSENT
    done: Name = ABSENT
    all: "list[GuardShape]" = ABSENT
    any: "list[GuardShape]" = ABSENT
    not_: "GuardShape" = Field(ABSENT, alias="not")
    decided: Annotated[Annotated[Name, TEXT] | Annotated[_OneAnswer, OTHER], BY_TYPE] = ABSENT


GuardShape: TypeAlias = Annotated[Annotated[Literal["always"], TEXT] | Annotated[GuardObject, OTHER], BY_TYPE]

_NAMING: dict[str, Callable[[str], Guard]] = {
    "is_true": guards.IsTrue,
    "is_set": guards.IsSet,
    "called_ok": guards.CalledOk,
    "done": guards.Done,
}


def to_guard(shape: GuardShape) -> Guard:
    if isinstance(shape, str):
        return guards.always
    match shape.kind, shape.value:
        case "all", parts:
            return guards.AllOf(tuple(map(to_guard, parts)))
        case "any", parts:
            return guards.AnyOf(tuple(map(to_guard, parts)))
        case "not", part:
            return ~to_guard(part)
        case "eq", (key, value):
            return guards.eq(key, value)
        case "captured", slots:
            return guards.captured(*slots)
        case "decided", str(question):
            return guards.decided(question)
        case "decided", answers:
            [(question, answer)] = answers.items()
            if isinstance(answer, Bound):
                return guards.decided(question, at_least=answer.at_least, at_most=answer.at_most)
            return guards.decided(question, answer)
    return _NAMING[shape.kind](shape.value)


def from_guard(guard: Guard) -> Any:
    match guard:
        case guards.Always():
            return "always"
        case guards.AllOf() | guards.AnyOf():
            return {"all" if isinstance(guard, guards.AllOf) else "any": list(map(from_guard, guard.parts))}
        case guards.Not(part):
            return {"not": from_guard(part)}
        case guards.Eq(key, value):
            return {"eq": [key, value]}
        case guards.Captured(slots):
            return {"captured": list(slots)}
        case guards.Decided(question, answer, None, None):
            return {"decided": question if answer is True else {question: answer}}
        case guards.Decided(question, _, at_least, at_most):
            bounds = {"at_least": at_least, "at_most": at_most}
            parts = [{"decided": {question: {side: n}}} for side, n in bounds.items() if n is not None]
            return parts[0] if len(parts) == 1 else {"all": parts}
        case guards.IsTrue(name) | guards.IsSet(name) | guards.CalledOk(name) | guards.Done(name):
            return {kind: name for kind, build in _NAMING.items() if build is type(guard)}
    raise DefinitionError(f"The guard {guard.describe()!r} is Python code, which no document can hold.")


class Choice(Shape):
    when: "ExprShape"
    then: "ExprShape"
    else_: "ExprShape" = Field(alias="else")


_Pair: TypeAlias = Annotated[list["ExprShape"], Field(min_length=2, max_length=2)]


class ExprShape(OneKey):
    const: Any = ABSENT
    key: Name = ABSENT
    count_true: list[Name] = ABSENT
    add: "list[ExprShape]" = ABSENT
    mul: "list[ExprShape]" = ABSENT
    min: "list[ExprShape]" = ABSENT
    max: "list[ExprShape]" = ABSENT
    sub: _Pair = ABSENT
    div: _Pair = ABSENT
    gt: _Pair = ABSENT
    gte: _Pair = ABSENT
    lt: _Pair = ABSENT
    lte: _Pair = ABSENT
    eq: _Pair = ABSENT
    all: "list[ExprShape]" = ABSENT
    any: "list[ExprShape]" = ABSENT
    not_: "ExprShape" = Field(ABSENT, alias="not")
    if_: Choice = Field(ABSENT, alias="if")
    coalesce: "list[ExprShape]" = ABSENT
    concat: "list[ExprShape]" = ABSENT


def to_expr(shape: ExprShape) -> Expr:
    match shape.kind, shape.value:
        case "const" | "key", value:
            return Expr(shape.kind, value)
        case "count_true", keys:
            return Expr("count_true", *keys)
        case "not", operand:
            return Expr("not", to_expr(operand))
        case "if", choice:
            return Expr("if", *map(to_expr, (choice.when, choice.then, choice.else_)))
    return Expr(shape.kind, *map(to_expr, shape.value))


def from_expr(expr: Expr) -> dict[str, Any]:
    operands = [from_expr(operand) if isinstance(operand, Expr) else operand for operand in expr.operands]
    if expr.op == "if":
        return {"if": dict(zip(("when", "then", "else"), operands, strict=True))}
    return {expr.op: operands[0] if expr.op in ("const", "key", "not") else operands}

"""Guards: conditions on the state and on one layer's marking, which can explain themselves.

Guards combine with `&`, `|` and `~`. Their document form is in `documents`.
"""
# Guards run many times a turn, and a generator costs more than the check that it wraps.
# ruff: noqa: SIM110

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, Protocol

from onrecord.errors import DefinitionError
from onrecord.flow.keys import Values, as_json, confirmed_key, decision_key, is_number, read, same_json

NONE_OF_THESE = "none_of_these"


class Marks(Protocol):
    """The part of a marking that a guard can see."""

    @property
    def done(self) -> Collection[str]: ...

    @property
    def successes(self) -> Collection[str]: ...


@dataclass(frozen=True)
class Truth:
    """A guard's verdict, with the verdict of each of its parts."""

    desc: str
    holds: bool
    children: tuple["Truth", ...] = ()


class Guard(ABC):
    """A condition. Build one with `is_true`, `captured`, `called_ok` and their kin."""

    @abstractmethod
    def holds(self, values: Values, marks: Marks) -> bool: ...

    @abstractmethod
    def describe(self) -> str: ...

    @property
    def parts(self) -> tuple["Guard", ...]:
        return ()

    def truth(self, values: Values, marks: Marks) -> Truth:
        children = tuple(part.truth(values, marks) for part in self.parts)
        return Truth(self.describe(), self.holds(values, marks), children)

    def atoms(self, *, negated: bool = True) -> Iterator["Guard"]:
        """The leaves of this guard. `negated=False` leaves out whatever stands under a `not`."""
        if not isinstance(self, AllOf | AnyOf | Not):
            yield self
        elif negated or not isinstance(self, Not):
            for part in self.parts:
                yield from part.atoms(negated=negated)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The state keys that it reads."""
        return tuple(dict.fromkeys(key for atom in self.atoms() for key in _keys_of(atom)))

    @cached_property
    def questions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(atom.question for atom in self.atoms() if isinstance(atom, Decided)))

    @cached_property
    def tools(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(atom.tool for atom in self.atoms() if isinstance(atom, CalledOk)))

    @cached_property
    def steps(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(atom.step for atom in self.atoms() if isinstance(atom, Done)))

    def __and__(self, other: "Guard") -> "Guard":
        return AllOf(_flatten(AllOf, self, other)) if isinstance(other, Guard) else NotImplemented

    def __or__(self, other: "Guard") -> "Guard":
        return AnyOf(_flatten(AnyOf, self, other)) if isinstance(other, Guard) else NotImplemented

    def __invert__(self) -> "Guard":
        return Not(self)

    def __bool__(self) -> bool:
        # `a and b` would quietly drop `a`, and with it a safety condition.
        raise DefinitionError("Combine guards with &, | and ~, not with and, or and not.")


@dataclass(frozen=True)
class Always(Guard):
    def holds(self, values: Values, marks: Marks) -> bool:
        return True

    def describe(self) -> str:
        return "always"


@dataclass(frozen=True)
class IsTrue(Guard):
    key: str

    def holds(self, values: Values, marks: Marks) -> bool:
        value = values.get(self.key)  # `read`, inlined: every trigger runs this on every turn
        return value is True or (value is None and values.get("derived:" + self.key) is True)

    def describe(self) -> str:
        return f"{self.key} is true"


@dataclass(frozen=True)
class IsSet(Guard):
    key: str

    def holds(self, values: Values, marks: Marks) -> bool:
        return read(values, self.key) is not None

    def describe(self) -> str:
        return f"{self.key} is set"


@dataclass(frozen=True)
class Captured(Guard):
    slots: tuple[str, ...]

    def holds(self, values: Values, marks: Marks) -> bool:
        for slot in self.slots:
            if read(values, slot) is None:
                return False
        return True

    def describe(self) -> str:
        return f"{', '.join(self.slots)} {'is' if len(self.slots) == 1 else 'are'} captured"


@dataclass(frozen=True)
class Eq(Guard):
    key: str
    value: Any

    def holds(self, values: Values, marks: Marks) -> bool:
        return same_json(read(values, self.key), self.value)

    def describe(self) -> str:
        return f"{self.key} equals {json.dumps(self.value, ensure_ascii=False)}"

    def __hash__(self) -> int:
        return hash(self.key)  # the value may be a list or a dict


@dataclass(frozen=True)
class CalledOk(Guard):
    tool: str

    def holds(self, values: Values, marks: Marks) -> bool:
        return self.tool in marks.successes

    def describe(self) -> str:
        return f"{self.tool} has succeeded"


@dataclass(frozen=True)
class Done(Guard):
    step: str

    def holds(self, values: Values, marks: Marks) -> bool:
        return self.step in marks.done

    def describe(self) -> str:
        return f"step {self.step} is done"


@dataclass(frozen=True)
class Decided(Guard):
    question: str
    answer: bool | str = True
    at_least: float | None = None
    at_most: float | None = None

    def holds(self, values: Values, marks: Marks) -> bool:
        given = values.get(decision_key(self.question))
        if given is None:
            return False
        if self.at_least is not None or self.at_most is not None:
            return (
                is_number(given)
                and (self.at_least is None or given >= self.at_least)
                and (self.at_most is None or given <= self.at_most)
            )
        if isinstance(self.answer, str):
            return bool(given == self.answer)
        return self.answer == (given is not False and given != NONE_OF_THESE)

    def describe(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        score = " and ".join(f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None)
        answer = self.answer if isinstance(self.answer, str) else "yes" if self.answer else "no"
        return f"the answer to {self.question} is {score or answer}"


@dataclass(frozen=True)
class Predicate(Guard):
    """A Python function of the state. It cannot be exported, and nothing can be proved about it."""

    function: Callable[[Values], object]
    description: str
    reads: tuple[str, ...] = ()

    def holds(self, values: Values, marks: Marks) -> bool:
        return bool(self.function(MappingProxyType(values)))

    def describe(self) -> str:
        return self.description


@dataclass(frozen=True)
class _Group(Guard):
    guards: tuple[Guard, ...]

    @property
    def parts(self) -> tuple[Guard, ...]:
        return self.guards


class AllOf(_Group):
    def holds(self, values: Values, marks: Marks) -> bool:
        for guard in self.guards:
            if not guard.holds(values, marks):
                return False
        return True

    def describe(self) -> str:
        return " and ".join(map(_bracketed, self.guards)) or "always"


class AnyOf(_Group):
    def holds(self, values: Values, marks: Marks) -> bool:
        for guard in self.guards:
            if guard.holds(values, marks):
                return True
        return False

    def describe(self) -> str:
        return " or ".join(map(_bracketed, self.guards)) or "never"


@dataclass(frozen=True)
class Not(Guard):
    guard: Guard

    @property
    def parts(self) -> tuple[Guard, ...]:
        return (self.guard,)

    def holds(self, values: Values, marks: Marks) -> bool:
        return not self.guard.holds(values, marks)

    def describe(self) -> str:
        return f"not ({self.guard.describe()})"


def _keys_of(atom: Guard) -> tuple[str, ...]:
    match atom:
        case IsTrue(key) | IsSet(key) | Eq(key):
            return (key,)
        case Captured(keys) | Predicate(reads=keys):
            return keys
    return ()


def _flatten(kind: type[_Group], *guards: Guard) -> tuple[Guard, ...]:
    return tuple(part for guard in guards for part in (guard.parts if isinstance(guard, kind) else (guard,)))


def _bracketed(guard: Guard) -> str:
    return f"({guard.describe()})" if len(guard.parts) > 1 else guard.describe()


always: Guard = Always()


def is_true(key: str) -> Guard:
    """The key holds exactly `true`."""
    return IsTrue(key)


def is_set(key: str) -> Guard:
    """The key holds a value."""
    return IsSet(key)


def captured(*slots: str) -> Guard:
    """Every one of the keys holds a value."""
    return Captured(slots)


def eq(key: str, value: Any) -> Guard:
    """The key holds this JSON value."""
    return Eq(key, as_json(value, key))


def called_ok(tool: str) -> Guard:
    """The tool has succeeded in this layer."""
    return CalledOk(tool)


def done(step: str) -> Guard:
    """The step of this layer is done."""
    return Done(step)


def decided(
    question: str, answer: bool | str = True, *, at_least: float | None = None, at_most: float | None = None
) -> Guard:
    """The user's latest message answers the question in this way."""
    return Decided(question, answer, at_least, at_most)


def intent(name: str) -> Guard:
    """The user's latest message raised this intent."""
    return IsTrue(f"intent:{name}")


def confirmed(tool: str) -> Guard:
    """The user has confirmed this tool's card."""
    return IsTrue(confirmed_key(tool))


def all_of(*guards: Guard) -> Guard:
    return guards[0] if len(guards) == 1 else AllOf(guards)


def any_of(*guards: Guard) -> Guard:
    return guards[0] if len(guards) == 1 else AnyOf(guards)


def predicate(
    function: Callable[[Values], object], description: str, *, reads: Collection[str] = ()
) -> Guard:
    """A guard written in Python. List the keys that it `reads`, for refusals and withdrawals."""
    return Predicate(function, description, (reads,) if isinstance(reads, str) else tuple(reads))

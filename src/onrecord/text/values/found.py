"""What a reader returns: a value, where it was said, and whether it is safe to use."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Kind = Literal["number", "money", "date", "time", "datetime", "ordinal", "email", "phone"]
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Found(Generic[T_co]):
    """`text[start:end]` says `value`. With `doubt` it is ambiguous or partly read: ask, do not use it."""

    start: int
    end: int
    value: T_co
    doubt: bool = False
    kind: Kind = "number"
    # The rival readings of a doubtful value, where they are known: 19:00 beside 07:00.
    others: tuple[T_co, ...] = ()

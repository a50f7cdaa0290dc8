"""A request while its message is still being read, and the last check before it becomes an act.

An act that would run with no card must account for every word of its clauses, or it gets a card or is held.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from onrecord.language import english
from onrecord.language.filling import Attempt, Earlier
from onrecord.language.reading.clauses import Clause
from onrecord.language.slots import as_arguments
from onrecord.language.unseen import lacks_its_verb, tells_where_from
from onrecord.turn.moves import Act, Ambiguous, Condition, Correction, Move, Question, Unclear


@dataclass
class Request:
    """`rivals` tie with the attempt. With `corrects` it changes a waiting act, and `adds` to its lists."""

    attempt: Attempt
    clause: Clause
    rivals: list[Attempt] = field(default_factory=list)
    corrects: Earlier | None = None
    adds: bool = False
    supposed: bool = False
    wants_card: bool = False
    strange: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)

    @property
    def earlier(self) -> Earlier:
        before: Mapping[str, Any] = self.corrects.values if self.corrects else {}
        return Earlier(values={**before, **as_arguments(self.attempt.filled)})

    @property
    def case_name(self) -> str | None:
        return self.attempt.target if isinstance(self.attempt.target, str) else None

    def check_words(self, found: Attempt) -> None:
        """A strange word calls for a card. One that changes the sense, or a stray value, holds the act."""
        if not (found.lexicon.runs_unseen and found.left_over) or found.described:
            return
        tokens = [found.passage.tokens[index] for index in found.left_over]
        if any(token.kind != "word" or token.cases or token.word in english.WARY for token in tokens):
            self.strange.append(found.left_over_words)
        self.wants_card = True

    def absorb(self, later: Attempt, *, corrects: bool) -> None:
        lists = {
            slot: [*before, *value]
            for values in ("filled", "described")
            for slot, value in getattr(later, values).items()
            if not corrects
            and isinstance(value, list)
            and isinstance(before := getattr(self.attempt, values).get(slot), list)
        }
        joined = replace(
            later,
            filled={slot: lists.get(slot, value) for slot, value in later.filled.items()},
            described={slot: lists.get(slot, value) for slot, value in later.described.items()},
        )
        self.attempt = self.attempt.merged(joined)
        self.check_words(later)

    def moves(self) -> Iterator[Move]:
        found, name = self.attempt, self.attempt.lexicon.name
        if self.supposed:
            yield Question("proposal", act=found.act, words=self.clause.text)
            return
        if self.rivals and not self.conditions:
            yield Ambiguous([_offered(each) for each in (found, *self.rivals)])
            return
        if self.corrects and not found.arguments and found.target is None:
            yield Unclear(self.clause.text)
            return
        move = Correction(found.arguments, name, found.target, self.adds) if self.corrects else found.act
        yield replace(move, wants_card=self.wants_card or (not self.corrects and _may_be_misread(found)))
        if self.conditions:
            yield Condition(self.conditions[0], self.case_name, name)
        elif words := self.strange or [self.clause.text] * self._has_a_doubt_that_nobody_would_ask():
            yield from (Unclear(each, self.case_name, None if self.case_name else name) for each in words)

    def _has_a_doubt_that_nobody_would_ask(self) -> bool:
        """The engine asks for a required value that is left out. A default or an older value would just stand."""
        values = self.corrects.values if self.corrects else {}
        return any(not slot.required or slot.value_in(values) is not None for slot in self.attempt.doubted)


def _may_be_misread(found: Attempt) -> bool:
    doubt = tells_where_from if found.filled else lacks_its_verb
    return found.lexicon.runs_unseen and doubt(found.passage, found.lexicon)


def _offered(found: Attempt) -> Act:
    """Picking an operation from a list confirms none of its values, so doubtful ones are shown afterwards."""
    is_doubtful = found.filled and (found.left_over or _may_be_misread(found))
    return replace(found.act, wants_card=found.lexicon.runs_unseen and bool(is_doubtful))

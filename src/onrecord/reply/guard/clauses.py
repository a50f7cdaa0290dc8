"""Splits a sentence into clauses, and marks those that assert nothing: questions, conditions and hearsay."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from onrecord.reply.guard.words import Word

_OPENERS = frozenset({"and", "joint", "if", "when", "hearsay", "unsure", "break"})
_SUPPOSING = frozenset({"if", "when", "hearsay", "unsure"})
_INVERTED = frozenset({"have", "be", "passive", "will", "can", "modal", "expect", "question"})


@dataclass(slots=True)
class Clause:
    """`opener` is the mark or conjunction before `words`. A `conditional` clause hangs on another's condition."""

    opener: Word | None
    words: list[Word] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    supposed: bool = False
    asked: bool = False
    conditional: bool = False
    is_reason: bool = False
    is_alone: bool = False

    def opens_after(self, *marks: str) -> bool:
        return self.opener is not None and self.opener.text in marks

    def opens_with(self, *tags: str) -> bool:
        return self.opener is not None and not self.opener.tags.isdisjoint(tags)


def split_clauses(words: Sequence[Word], *, is_question: bool) -> list[Clause]:
    clauses = [Clause(None)]
    for word in words:
        if "speaker" in word.tags and clauses[-1].opens_with("when") and "doing" in clauses[-1].tags:
            # "After checking it I cancelled it" lacks its comma.
            clauses.append(Clause(None, [word], set(word.tags)))
        elif "that" in word.tags and len(clauses) > 1 and clauses[-2].opens_with("unsure", "hearsay"):
            # German puts a comma between a doubt and what is doubted.
            clauses.append(Clause(clauses[-2].opener))
        elif word.tags.isdisjoint(_OPENERS):
            clauses[-1].words.append(word)
            clauses[-1].tags.update(word.tags)
        elif clauses[-1].words or not clauses[-1].opens_with(*_SUPPOSING) or "break" in word.tags:
            clauses.append(Clause(word))
    clauses = [clause for clause in clauses if clause.words or clause.opens_with("if", "when", "break")]
    for before, clause in zip([None, *clauses], clauses, strict=False):
        goes_on = before is not None and before.supposed and clause.opens_with("and")
        clause.is_reason = clause.opens_with("because") or bool(
            before and before.is_reason and clause.opens_with("and")
        )
        # "This is what would change: ..."
        goes_on = goes_on or bool(before and "modal" in before.tags and clause.opens_after(":"))
        clause.supposed = clause.opens_with(*_SUPPOSING) or (goes_on and not _starts_afresh(clause))
    _mark_conditional(clauses)
    if is_question:
        _mark_asked(clauses)
    clauses = [clause for clause in clauses if clause.words]
    if len(clauses) == 1:
        clauses[0].is_alone = True
    return clauses


def _starts_afresh(clause: Clause) -> bool:
    return bool(clause.words) and "speaker" in clause.words[0].tags


def _mark_conditional(clauses: Sequence[Clause]) -> None:
    """A condition covers what follows it. It covers what came before only if it is the user's to meet."""
    waiting = False
    for index, clause in enumerate(clauses):
        waiting = waiting or clause.opens_with("request")
        clause.conditional = waiting or "rule" in clause.tags
        is_condition = clause.opens_with("if", "when")
        if is_condition and not clause.tags.isdisjoint({"you", "yours", "go_ahead"}):
            for earlier in clauses[:index]:
                earlier.conditional = True
        waiting = waiting or is_condition or not clause.tags.isdisjoint({"request", "rule"})


def _mark_asked(clauses: Sequence[Clause]) -> None:
    """In "I've sent it, anything else?" only the end is a question."""
    breaks = [index for index, clause in enumerate(clauses) if clause.opens_with("break")]
    start = breaks[-1] if breaks else 0
    for index, clause in enumerate(clauses[:start]):
        inverted = clause.words and not clause.words[0].tags.isdisjoint(_INVERTED)
        if (inverted and "speaker" not in clause.words[0].tags) or clause.opens_after("¿"):
            start = index
            break
    for index, clause in enumerate(clauses):
        clause.asked, clause.conditional = index >= start, True

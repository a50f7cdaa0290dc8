"""Finds what a model left out or passed over, so that the user hears that it was not understood."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from onrecord.language import english
from onrecord.language.model.finding import Finding
from onrecord.language.model.message import Clause, Message, is_within, overlap
from onrecord.language.passage import Token
from onrecord.language.phrases import Phrases, stems
from onrecord.language.set_phrases import TALK, Talk
from onrecord.turn.moves import Act, Condition, Correction, Question, Remark, Unclear

_SOCIAL: tuple[Talk, ...] = ("greeting", "thanks", "goodbye")
_TALK_WORDS = stems("repeat again say why skip later back return start restart over continue carry go ahead")
_ASKS_ONLY = ("question", "supposition")


def unanswered(findings: Sequence[Finding], message: Message) -> Iterator[Unclear]:
    for is_missed, group in groupby(message.clauses, lambda clause: _is_missed(clause, findings, message)):
        if is_missed:
            clauses = list(group)
            span = range(clauses[0].span.start, clauses[-1].span.stop)
            yield Unclear(message.at(span), operation=_misdirected(clauses, findings, message))


def is_only_courtesy(clause: Clause, *more: Phrases) -> bool:
    lists = (english.PADDING, english.COURTESY, *(TALK[kind] for kind in _SOCIAL), *more)
    words, index = [word for word in clause.passage.words if word not in ".!"], 0
    while length := max(phrases.at(words, index) for phrases in lists):
        index += length
    return index == len(words)


def _is_missed(clause: Clause, findings: Sequence[Finding], message: Message) -> bool:
    about = [each for each in findings if overlap(each.span, clause.span)]
    rest = _unused(clause, findings)
    if not any(token.is_content for token in rest) or is_only_courtesy(clause, english.CORRECTS):
        return False
    if any(_quotes(each, clause, rest) for each in about):
        return False
    if all(isinstance(each.move, Remark) for each in about):
        wants_something = clause.mood == "request" or any(token.found or token.cases for token in rest)
        if not about or (wants_something and not _steers(about, clause)):
            return True
    if _is_a_request_taken_for_a_question(clause, rest, about, message):
        return True
    if _is_set_aside(clause, message):
        return False
    return any(_is_an_id(token, message) for token in rest) or _asks_for_more(clause, rest, findings, message)


def _unused(clause: Clause, findings: Sequence[Finding]) -> list[Token]:
    used = [span for each in findings for span in each.used]
    return [token for token in clause.passage.tokens if not is_within(token, used)]


def _quotes(finding: Finding, clause: Clause, rest: list[Token]) -> bool:
    """Whether the move's own result tells the user that these words were not acted on."""
    move = finding.move
    is_no_request = isinstance(move, Condition) or (isinstance(move, Question) and move.about == "knowledge")
    is_whole = all(is_within(token, [finding.span]) for token in rest if token.is_content)
    return is_whole and (isinstance(move, Unclear) or (is_no_request and clause.mood != "request"))


def _steers(findings: Sequence[Finding], clause: Clause) -> bool:
    """ "Could you repeat that" and "let's start over" are requests, and the remark is their answer."""
    kinds = (each.move.kind for each in findings if isinstance(each.move, Remark))
    is_about_the_talk = not _TALK_WORDS.isdisjoint(stems(clause.passage.words))
    return is_about_the_talk and any(kind not in (*_SOCIAL, "small_talk") for kind in kinds)


def _is_a_request_taken_for_a_question(
    clause: Clause, rest: list[Token], about: Sequence[Finding], message: Message
) -> bool:
    if clause.mood != "request" or not all(isinstance(each.move, Question) for each in about):
        return False
    said = stems(token.word for token in rest)
    changing = (each for each in message.lexicons.values() if not each.reads_only)
    return any(token.found for token in rest) or any(said & each.naming for each in changing)


def _is_set_aside(clause: Clause, message: Message) -> bool:
    """In "A-17, no, A-18" and "A-18, not A-17", the user dropped a request themselves."""
    following = [each for each in message.clauses if each.span.start > clause.span.start][:1]
    is_corrected = any(english.CORRECTS.at(each.passage.words) for each in following)
    return is_corrected or clause.mood == "prohibition" or bool(english.SUPERSEDES.find(clause.passage.words))


def _is_an_id(token: Token, message: Message) -> bool:
    """One of the user's ids, or one of their look: "PS5" is no order number."""
    return token.kind == "code" and (
        bool(token.cases) or any(_look(case.id) == _look(token.word) for case in message.scene.cases)
    )


def _look(name: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", name.lstrip("#")))


def _asks_for_more(clause: Clause, rest: list[Token], findings: Sequence[Finding], message: Message) -> bool:
    """Whether the clause points at an operation, or gives a value, that no move has."""
    if clause.mood in _ASKS_ONLY or (clause.mood != "request" and clause.sentence_mood in _ASKS_ONLY):
        return False
    lexicons = message.lexicons
    said = stems(token.word for token in rest if token.word not in english.PREPOSITIONS)
    answered = {name for each in findings for name in each.operations}
    # A withdrawal or a correction is about what waits, and may well name it.
    answered |= {each.signature.name for each in message.scene.waiting}
    said_for_others = said.difference(*(lexicons[name].known for name in answered if name in lexicons))
    for name, lexicon in lexicons.items():
        if name not in answered:
            is_named = clause.mood != "statement" and bool(said_for_others & lexicon.naming)
            if is_named or (clause.mood == "request" and len(said_for_others & lexicon.telling) > 1):
                return True
    return clause.mood == "request" and _repeats_with_another_value(clause, rest, findings)


def _repeats_with_another_value(clause: Clause, rest: list[Token], findings: Sequence[Finding]) -> bool:
    """The second half of "refund 20 and refund 10", when one act claims both."""
    acts = [each for each in findings if overlap(each.span, clause.span) and isinstance(each.move, Act)]
    values = [each for act in acts for each in act.given.values() if not isinstance(each.value, str)]
    elsewhere = [span for each in values for span in each.spans if not overlap(span, clause.span)]
    is_unused = not any(overlap(s, clause.span) for v in values for s in v.spans)
    return bool(elsewhere) and is_unused and any(token.found for token in rest)


def _misdirected(clauses: list[Clause], findings: Sequence[Finding], message: Message) -> str | None:
    """The operation to hold: the user named a record for it, and the model took none or another."""
    for clause in clauses:
        if any(_is_an_id(token, message) for token in _unused(clause, findings)):
            for finding in findings:
                move = finding.move
                if isinstance(move, Act | Correction) and overlap(finding.span, clause.span):
                    named = (each for each in finding.given.values() if each.value == move.target)
                    if not any(each.spans for each in named):
                        return move.operation
    return None

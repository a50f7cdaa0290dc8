"""What a user rules out or puts off: "don't cancel it", "not R-52", "only if it's free"."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from onrecord.language import english
from onrecord.language.answers import acts_waiting
from onrecord.language.filling import Attempt, attempt
from onrecord.language.mentions import named_cases
from onrecord.language.moods import opening
from onrecord.language.passage import Passage
from onrecord.language.phrases import stems
from onrecord.language.reading.chooser import Chooser
from onrecord.language.reading.clauses import Clause
from onrecord.language.reading.request import Request
from onrecord.turn.moves import Act, Condition, Move, Unclear, Withdrawal


def condition_in(found: Attempt, clause: Clause) -> Passage | None:
    """The condition that a request carries, from its cue to the end of the clause."""
    if found.lexicon.reads_only or clause.mood in ("question", "enquiry", "story"):
        return None
    passage = found.passage
    for index in found.left_over:
        if passage.word(index - 1) in english.TOLERATES:
            continue
        puts_off = clause.mood != "statement" and english.DELAYS.at(passage.words, index)
        if puts_off or (
            english.CONDITIONS.at(passage.words, index)
            and (clause.mood != "statement" or passage.words[index] != "yet")
        ):
            return passage.part(range(index - (passage.word(index - 1) == "not"), len(passage)))
    return None


def read_prohibition(
    clause: Clause, requests: Sequence[Request], chooser: Chooser, *, is_last: bool
) -> Move | Literal["request", "superseded", "background"]:
    scene, words = chooser.scene, clause.passage.words
    length = opening(words)[1]
    rest = clause.passage.part(range(length, len(words)))
    if english.INDIFFERENT.at(rest.words):
        return "background"
    is_pending = bool(requests or acts_waiting(scene))
    cases = [each.target for each in named_cases(rest, scene) if isinstance(each.target, str)]
    target = cases[0] if cases else None
    fresh = (
        chooser.choose(rest)
        if any(token.is_content and token.kind == "word" for token in rest.tokens)
        else []
    )
    operation = fresh[0].lexicon.name if fresh and fresh[0].is_hinted else None
    if words[0] in english.ALSO_VERBS and not is_pending:
        return "request"
    if words[0] in english.SUBJECTS and fresh and _is_switched_off(fresh[0]):
        return "request"
    if not is_pending and (given_up := _given_up(clause, rest, chooser)):
        return given_up
    names_a_change = fresh and fresh[0].is_named and not fresh[0].lexicon.reads_only and "keep" not in words
    if not names_a_change and (named := _waiting_act_named_in(rest, chooser)):
        return Withdrawal(named, target)
    is_a_story = words[0] in english.SUBJECTS and not names_a_change
    takes_back = bool(acts_waiting(scene)) or (is_pending and clause.corrects)
    if is_a_story and not (takes_back and all(not t.is_content or t.cases for t in rest.tokens)):
        # "I don't want this order any more" forbids nothing that we could do.
        return "background"
    if english.CONDITIONS.find(rest.words) or english.DELAYS.find(rest.words):
        return Condition(clause.text, target, operation)
    if operation:
        is_taught = "prohibition" in fresh[0].lexicon.moods and not fresh[0].is_named
        return "request" if is_taught and not is_pending else Withdrawal(operation, target)
    said = [token.found.value for token in rest.tokens if token.found]
    if target or said:
        takes_back = any(
            each.case_name == target if target else any(v in said for v in each.attempt.filled.values())
            for each in requests
        )
        if not takes_back and (not is_last or (requests and (said or requests[-1].case_name))):
            return "superseded"
        return Withdrawal(target=target)
    if is_pending and not any(token.is_content for token in rest.tokens):
        return Withdrawal()
    return Condition(clause.text) if requests else "background" if not is_last else Unclear(clause.text)


def _waiting_act_named_in(rest: Passage, chooser: Chooser) -> str | None:
    """The act that "I don't want to reserve anything" takes back, by its verb."""
    verb = stems(rest.words[:2])
    lexicons = (chooser.vocabulary.lexicon_of(each.signature) for each in acts_waiting(chooser.scene))
    return next((each.name for each in lexicons if verb & each.telling & chooser.vocabulary.verbs), None)


def _given_up(clause: Clause, rest: Passage, chooser: Chooser) -> Act | None:
    """ "I don't need the engineer any more" asks to cancel the visit, which a card will show."""
    if (
        clause.words[0] not in english.SUBJECTS
        or not english.NEEDS.find(clause.words)
        or rest.word(0) == "to"
    ):
        return None
    lexicons = (each for each in chooser.vocabulary.operations.values() if "cancel" in each.naming)
    found = [
        each
        for each in (attempt(rest, lexicon, chooser.scene) for lexicon in lexicons)
        if (isinstance(each.target, str) or each.lexicon.nouns & stems(rest.words))
        and all(rest.words[index] in english.ANY_MORE for index in each.left_over)
        and not each.is_named
    ]
    return replace(found[0].act, wants_card=True) if len(found) == 1 else None


def _is_switched_off(found: Attempt) -> bool:
    """ "I don't want alerts" sets a switch, where "I don't want to turn them off" sets nothing."""
    words = found.passage.words
    has_a_verb = words[0] == "to" or any(
        word in english.TURNS_OFF or word in english.SWITCH_VERBS for word in words
    )
    said = stems(words)
    return not has_a_verb and any(slot.kind == "boolean" and slot.cues & said for slot in found.lexicon.slots)

"""What may touch an act whose card is showing. The words that surround a yes are no correction of it."""

from dataclasses import replace

from onrecord.language import english
from onrecord.language.phrases import stems
from onrecord.language.reading.agenda import Agenda
from onrecord.language.reading.clauses import Clause
from onrecord.language.reading.request import Request
from onrecord.language.scene import Waiting
from onrecord.language.slots import TEXT, Slot, as_arguments
from onrecord.language.stance import awaiting_confirmation, is_agreement
from onrecord.turn.moves import Condition, Correction, Move, Question, Unclear

_LONGEST_AGREEMENT = 6


def only_agrees(agenda: Agenda, clause: Clause) -> bool:
    """Whether the clause is more of a yes: "that is all correct", "she will be so surprised"."""
    has_company = agenda.previous or agenda.clauses
    if not (awaiting_confirmation(agenda.scene) or has_company):
        return False
    if (
        not clause.corrects
        and len(clause.words) <= _LONGEST_AGREEMENT
        and is_agreement(clause.words, agenda.scene)
    ):
        return True
    is_idle = not any(
        token.found or token.cases or token.kind == "quotation" for token in clause.passage.tokens
    )
    is_a_remark = clause.mood == "statement" or (
        clause.mood == "prohibition" and english.SUPERSEDES.at(clause.words) and clause.adds
    )
    return bool(agenda.stance == "agrees" and is_idle and is_a_remark and not clause.corrects)


def reopened_value(agenda: Agenda, clause: Clause) -> Correction | None:
    """ "The day is wrong" names a value of the card and gives none in its place, so it is asked for again."""
    shown, words = awaiting_confirmation(agenda.scene), clause.words
    cue = english.VERDICTS.find(words) or english.EDITS.find(words) or english.ANOTHER.find(words)
    if len(shown) != 1 or not cue or agenda.clauses or clause.mood in ("question", "prohibition"):
        return None
    lexicon = agenda.chooser.vocabulary.lexicon_of(shown[0].signature)
    said = stems(word for at, word in enumerate(words) if at not in cue and word not in english.FILLER)
    named = [slot for slot in lexicon.slots if said and said <= slot.cues and not slot.accepts(None)]
    return Correction(as_arguments(dict.fromkeys(named)), lexicon.name) if len(named) == 1 else None


def protect_cards(agenda: Agenda) -> None:
    if awaiting_confirmation(agenda.scene):
        agenda.items = [kept for item in agenda.items if (kept := _tempered(item, agenda))]


def _tempered(item: Request | Move, agenda: Agenda) -> Request | Move | None:
    if isinstance(item, Unclear) and agenda.stance:
        said = [clause for clause in agenda.background if clause.text in item.words]
        return item if not said or any(_asks_for_more(clause, agenda) for clause in said) else None
    if not isinstance(item, Request) or item.supposed:
        return item
    found, clause = item.attempt, item.clause
    if waiting := _card_of(item, agenda):
        return _as_correction(item, waiting, agenda)
    if not agenda.stance or (not item.rivals and (found.is_named or not found.left_over)):
        return item
    # A guess at another request would bury the card under a choice.
    if clause.mood in ("question", "enquiry"):
        return Question("knowledge", words=clause.text)
    return item if agenda.stance == "refuses" and clause.mood == "request" else _unless_idle(clause, agenda)


def _card_of(request: Request, agenda: Agenda) -> Waiting | None:
    """The shown act that the request would replace."""
    found = request.attempt
    for each in awaiting_confirmation(agenda.scene):
        is_on_its_case = found.target is None or (each.case and each.case.id == found.target)
        if each.signature is found.lexicon.signature and is_on_its_case:
            return each
    return None


def _as_correction(request: Request, waiting: Waiting, agenda: Agenda) -> Request | Move | None:
    found, clause = request.attempt, request.clause
    filled = {
        slot: value for slot, value in found.filled.items() if _is_meant(request, slot, waiting, agenda)
    }
    is_loose = agenda.stance == "agrees" and not clause.corrects and bool(found.left_over)
    kept = replace(found, filled=filled, described={} if is_loose and not clause.adds else found.described)
    is_new = any(slot.value_in(waiting.values) != value for slot, value in filled.items())
    if is_new or kept.described or len(kept.targets) > (kept.target is not None):
        request.attempt, request.rivals = kept, []
        return request
    if request.conditions:
        return Condition(request.conditions[0], request.case_name, found.lexicon.name)
    if found.doubted and not is_loose:
        return Unclear(clause.text)
    if clause.mood == "question":
        return Question("knowledge", words=clause.text)
    if agenda.stance:
        is_unread = agenda.stance == "agrees" and found.left_over and _asks_for_more(clause, agenda)
        return Unclear(clause.text) if is_unread else None
    # Asking for the same again is an act like any other, and is owed its result.
    request.attempt, request.rivals = kept, []
    repeats_the_card = filled == found.filled and (bool(filled) or found.is_hinted)
    return request if repeats_the_card else Unclear(clause.text)


def _is_meant(request: Request, slot: Slot, waiting: Waiting, agenda: Agenda) -> bool:
    """Any stray word passes for a text, so a text on the card gives way only to one that is pointed at."""
    found, clause = request.attempt, request.clause
    is_pointed_at = slot in found.labelled and clause.mood != "question"
    if clause.corrects or (slot.argument.many and clause.adds):
        return clause.mood != "question" or slot.kind not in TEXT
    if agenda.stance == "agrees":
        if slot.kind in TEXT:
            return is_pointed_at and bool(
                english.EDITS.find(clause.words) or english.WRITES.find(clause.words)
            )
        return not found.left_over or (is_pointed_at and clause.mood == "request")
    if slot.kind not in TEXT or slot.value_in(waiting.values) is None:
        return True
    return is_pointed_at or not str(found.filled[slot]).islower()


def _asks_for_more(clause: Clause, agenda: Agenda) -> bool:
    """Whether words beside a yes or a no are more than its dressing, and so are owed an answer."""
    has_a_value = any(token.found or token.kind in ("code", "quotation") for token in clause.passage.tokens)
    if agenda.stance == "refuses":
        return has_a_value or clause.mood in ("request", "enquiry")
    if has_a_value or clause.corrects or (clause.adds and clause.mood != "statement"):
        return True
    # "Yes, to my other card" wants something that the next yes would not do.
    qualifies = clause.mood == "fragment" and clause.words[0] in english.PREPOSITIONS
    return qualifies or clause.mood in ("request", "enquiry")


def _unless_idle(clause: Clause, agenda: Agenda) -> Unclear | None:
    return Unclear(clause.text) if _asks_for_more(clause, agenda) else None

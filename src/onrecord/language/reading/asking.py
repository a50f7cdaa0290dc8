"""Clauses that ask or suppose. They are answered from a record, by a look-up or by a dry run, and change nothing."""

from dataclasses import replace

from onrecord.language import english
from onrecord.language.filling import Attempt, attempt
from onrecord.language.reading.agenda import Agenda
from onrecord.language.reading.chooser import Chooser
from onrecord.language.reading.clauses import Clause
from onrecord.language.reading.continuing import is_a_continuation
from onrecord.language.reading.questions import Inquiry, about_records
from onrecord.language.reading.request import Request
from onrecord.language.reading.requesting import start
from onrecord.language.scene import Scene
from onrecord.text.names import humanize
from onrecord.turn.moves import Act, Question, Unclear


def read_question(agenda: Agenda, clause: Clause) -> None:
    while agenda.clauses and _asks_the_same_of_more(agenda.clauses[0], clause):
        clause = clause.through(agenda.clauses.pop(0), agenda.message)
    if agenda.is_pending and (cue := english.ASKS_ABOUT_THE_PROPOSAL.find(clause.words)):
        agenda.items.append(_about_the_waiting_act(clause, cue, agenda.scene))
        return
    inquiry = about_records(clause.passage, agenda.scene)
    operations = _operations_that_answer(clause, agenda.chooser)
    if operations and inquiry is None and _asks_what_they_have(operations[0], agenda):
        agenda.items.append(Question("records"))
    elif not operations and (wished := _wish_to_see(clause, inquiry, agenda.chooser)):
        start(agenda, wished, replace(clause, mood="request"))
    elif operations and (inquiry is None or _answers_better(operations[0], inquiry, agenda.scene)):
        start(agenda, operations, clause)
    else:
        agenda.items += inquiry.questions if inquiry else [open_question(clause, agenda.chooser)]


def open_question(clause: Clause, chooser: Chooser) -> Question | Unclear:
    """A question that neither a record nor an operation answers."""
    is_ours = chooser.scene.has_knowledge or chooser.concerns_the_app(clause.passage)
    return Question("knowledge", words=clause.text) if is_ours else Unclear(clause.text)


def _about_the_waiting_act(clause: Clause, cue: range, scene: Scene) -> Question:
    """A card shows what would change. It does not say how long that would take."""
    words = clause.words
    is_on_the_card = (
        words[cue.stop - 1] not in ("it", "that", "this")
        or english.ASKS_WHAT.at(clause.bare_words)
        or cue.stop == len(words)
        or english.OF_A_CHANGE.find(words[cue.stop :])
    )
    if is_on_the_card:
        return Question("proposal", words=clause.text)
    # A search needs to be told what "it" is.
    names = [humanize(each.signature.name) for each in scene.asked[:1]]
    spelled = [*words[: cue.stop - 1], "the", *names, *words[cue.stop :]]
    return Question("knowledge", words=" ".join(spelled) if names else clause.text)


def read_supposition(agenda: Agenda, clause: Clause) -> None:
    passage = clause.passage.copy()
    passage.place(english.SUPPOSES.find(passage.words) or ())
    fresh = agenda.chooser.choose(passage)
    for lexicon, earlier in agenda.threads():
        onward = attempt(passage, lexicon, agenda.scene, earlier)
        if is_a_continuation(onward, fresh, clause):
            target = onward.target or (earlier.case.id if earlier.case else None)
            act = Act(lexicon.name, target, {**earlier.values, **onward.arguments})
            agenda.items.append(Question("proposal", act=act))
            return
    last = agenda.requests[-1] if agenda.requests else None
    if last and last.supposed:
        onward = attempt(passage, last.attempt.lexicon, agenda.scene)
        fresh = [last.attempt.merged(onward)] if is_a_continuation(onward, fresh, clause) else fresh
    if fresh and (fresh[0].lexicon.reads_only or _is_a_taught_question(fresh[0], clause)):
        start(agenda, fresh, replace(clause, mood="question"))
    elif fresh and (fresh[0].is_hinted or fresh[0].filled):
        agenda.items.append(Request(fresh[0], clause, supposed=True))
    elif not (agenda.previous and agenda.previous.mood == "supposition"):
        agenda.items.append(Question("proposal" if agenda.scene.asked else "knowledge", words=clause.text))


def _asks_the_same_of_more(following: Clause, clause: Clause) -> bool:
    return following.mood == "fragment" and following.adds and following.sentence == clause.sentence


def _operations_that_answer(clause: Clause, chooser: Chooser) -> list[Attempt]:
    best = chooser.choose(clause.passage)
    considered = best if best and best[0].lexicon.is_well_taught else best[:1]
    if any(each.lexicon.takes_questions for each in considered):
        return best
    return chooser.choose(clause.passage, lambda each: each.reads_only)


def _wish_to_see(clause: Clause, inquiry: Inquiry | None, chooser: Chooser) -> list[Attempt]:
    """ "I'd like to see the film" asks about no record, where the user has none."""
    if not english.WISHES.at(clause.words) or "see" not in clause.words or (inquiry and chooser.scene.cases):
        return []
    found = chooser.choose(clause.passage, lambda each: not each.signature.targets and not each.runs_unseen)
    return found if found and found[0].is_hinted and "my" not in clause.words else []


def _asks_what_they_have(found: Attempt, agenda: Agenda) -> bool:
    """ "What books do I have?" is no search for a title."""
    lacks_a_value = any(slot.required for slot in found.lexicon.slots) and not found.gives_something
    return bool(lacks_a_value and agenda.scene.cases and english.HAVE.find(found.passage.words))


def _answers_better(found: Attempt, inquiry: Inquiry, scene: Scene) -> bool:
    names_no_case = all(not isinstance(each.target, str) for each in inquiry.questions)
    if not scene.cases and names_no_case and (found.is_hinted or found.filled) and not inquiry.is_exact:
        return True
    is_about_a_case = any(each.workflow for each in inquiry.questions) and "my" in found.passage.words
    if inquiry.is_exact or (
        is_about_a_case
        and not found.lexicon.signature.targets
        and not found.gives_something
        and not found.lexicon.is_well_taught
    ):
        return found.is_named and not found.left_over
    is_as_taught = (
        found.passage.words[0].removesuffix("'s") in found.lexicon.exemplified and not found.left_over
    )
    return found.is_hinted or is_as_taught


def _is_a_taught_question(found: Attempt, clause: Clause) -> bool:
    """A tool has no record on which to show what would change, so "do I have to …?" is one of its questions."""
    is_a_tool = found.lexicon.is_well_taught and not found.lexicon.signature.targets
    return is_a_tool and found.lexicon.takes_questions and clause.words[0] != "what"

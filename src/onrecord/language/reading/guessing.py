"""The last resort for words that yielded nothing: a new value for the open card, or a yes with a story to it."""

from onrecord.language import english
from onrecord.language.answers import open_thread, thread_of
from onrecord.language.filling import Attempt, attempt
from onrecord.language.reading.agenda import Agenda
from onrecord.language.reading.clauses import Clause
from onrecord.language.scene import OpenValue
from onrecord.language.slots import TEXT, Filled, Slot, as_arguments
from onrecord.language.stance import awaiting_confirmation, is_agreement
from onrecord.turn.moves import Correction, Move, Question, Unclear


def guess_a_correction(agenda: Agenda, clauses: list[Clause], moves: list[Move]) -> Correction | None:
    shown = awaiting_confirmation(agenda.scene)
    if len(shown) != 1 or agenda.stance == "agrees" or not all(map(_is_unread, moves)):
        return None
    lexicon, earlier = thread_of(shown[0], agenda.scene)
    guessed: Filled = {}
    for clause in clauses:
        found = attempt(clause.passage, lexicon, agenda.scene, earlier)
        values = {
            slot: value
            for slot, value in found.filled.items()
            if slot.value_in(earlier.values) != value and _is_likely(slot, found, clause)
        }
        is_unsafe = values and (guessed.keys() & values or _is_guarded(found, clause))
        if found.doubted or found.targets or is_unsafe:
            return None
        guessed |= values
    return Correction(as_arguments(guessed), lexicon.name) if guessed else None


def guess_a_switch(agenda: Agenda, moves: list[Move]) -> Correction | None:
    """Asked about pets, "yes, a dog" is a yes."""
    thread, words = open_thread(agenda.scene), agenda.message.words
    slot = thread[1].asked if thread and isinstance(agenda.scene.open, OpenValue) else None
    if not (thread and slot and slot.kind == "boolean" and all(map(_is_unread, moves))):
        return None
    is_yes = is_agreement(words[:1], agenda.scene)
    is_plain = words[1:2] == [","] and not any(word in english.WARY and is_yes for word in words)
    if thread[0].runs_unseen or not is_plain or "?" in words or not (is_yes or words[0] in english.PLAIN_NO):
        return None
    return Correction(as_arguments({slot: is_yes}), thread[0].name)


def _is_unread(move: Move) -> bool:
    return isinstance(move, Unclear) or (isinstance(move, Question) and move.about == "knowledge")


def _is_likely(slot: Slot, found: Attempt, clause: Clause) -> bool:
    """A date in a story is about something else, and a number counts what follows it."""
    is_a_lone_word = len(clause.words) == 1
    if slot.kind in TEXT or is_a_lone_word:
        return False
    if clause.mood == "question":
        return bool(english.AVAILABILITY.find(clause.words))
    counts_a_stranger = slot.kind == "number" and any(
        found.passage.tokens[at - 1].found for at in found.left_over if at
    )
    return slot in found.labelled or (
        not counts_a_stranger and (clause.mood != "statement" or clause.corrects)
    )


def _is_guarded(found: Attempt, clause: Clause) -> bool:
    """Whether the value is denied, bounded or put off."""
    words = [found.passage.words[at] for at in found.left_over]
    doubts = (english.DENIES, english.HEDGES, english.INEXACT, english.RELATIVE_AFTER, english.DELAYS)
    return clause.mood in ("prohibition", "supposition") or any(cues.find(words) for cues in doubts)

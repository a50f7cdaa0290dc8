"""Set phrases that steer the talk and ask for nothing of the app's: "never mind", "as it was", "thanks"."""

from onrecord.language import english
from onrecord.language.reading.clauses import Clause
from onrecord.language.scene import Scene
from onrecord.turn.moves import Condition, Move, Remark, Revert, Withdrawal


def steering_move(clause: Clause, scene: Scene, *, is_pending: bool) -> Move | None:
    """`is_pending` says that an act of this message, or of an earlier one, has not run."""
    words = clause.bare_words
    if clause.mood == "hesitation":
        return Condition(clause.text) if english.PAUSES.find(words) else Withdrawal()
    if english.STARTS_OVER.covers(words):
        return Withdrawal(every=True)
    if english.WITHDRAWS.covers(words) or english.WITHDRAWS.covers(clause.words):
        return Withdrawal()
    if is_pending and english.CALLS_OFF.covers(words) and not _waits_to_call_off(clause, scene):
        return Withdrawal()
    if (
        (cue := english.REVERTS.find(words))
        and (is_pending or scene.can_revert)
        and _says_no_more(clause, cue)
    ):
        return Revert() if scene.can_revert else Withdrawal()
    for kind, phrases in english.REMARKS.items():
        if phrases.covers(words) or phrases.covers(clause.words):
            return Remark(kind)
    return None


def _waits_to_call_off(clause: Clause, scene: Scene) -> bool:
    """Said to a card that asks to cancel something, "cancel it" may well mean the opposite of a withdrawal."""
    return not clause.corrects and any(
        each.signature.name.startswith(clause.words[0]) for each in scene.asked
    )


def _says_no_more(clause: Clause, cue: range) -> bool:
    others = [word for index, word in enumerate(clause.bare_words) if index not in cue]
    return all(word in english.FILLER or word in english.KEEPS for word in others)

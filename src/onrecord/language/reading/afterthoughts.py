""" "No, 8" just after a change. What was committed is never undone, so this is a new act on the same case."""

from dataclasses import replace

from onrecord.language.filling import Earlier, attempt
from onrecord.language.reading.agenda import Agenda
from onrecord.language.reading.clauses import Clause
from onrecord.turn.moves import Act


def after_a_change(agenda: Agenda, clause: Clause) -> Act | None:
    done = agenda.scene.just_done
    if not done or not clause.corrects or agenda.items or done.signature.operation.creates:
        return None
    lexicon = agenda.chooser.vocabulary.lexicon_of(done.signature)
    found = attempt(clause.passage, lexicon, agenda.scene, Earlier(done.case, done.values))
    if found.left_over or found.doubted or not (found.filled or found.targets) or clause.mood == "statement":
        return None
    if len(done.signature.targets) > 1 or done.signature.operation.role:
        return None
    act = Act(
        lexicon.name,
        found.target or (done.case.id if done.case else None),
        {**done.values, **found.arguments},
    )
    # Setting a field again replaces the first value. Anything else would happen twice, so the user sees it first.
    sets_fields = done.case and all(
        getattr(done.case.record, name, None) == value for name, value in done.values.items()
    )
    is_sure = sets_fields and not found.targets and not agenda.clauses and "?" not in clause.passage.words
    return replace(act, wants_card=not is_sure)

"""Whether a claim is backed: by a receipt of that operation on that case, or by how a record stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from onrecord.facts import InteractionAlreadyAnswered
from onrecord.reply.guard.ledger import CaseKey, Done, Known, Ledger
from onrecord.reply.guard.matching import Subject, could_mean, proves
from onrecord.reply.guard.vocabulary import stems_of

_CLAIMED = {"done": "was done", "state": "was done", "doing": "is being done", "will": "will be done"}


@dataclass(frozen=True, slots=True)
class Backing:
    """`lacking` says why the claim is unbacked. One that a record alone backs has no `receipts`."""

    receipts: Sequence[Done] = ()
    lacking: str | None = None


def find_backing(subject: Subject, ledger: Ledger) -> Backing:
    statement = subject.statement
    if "now_is" in statement.verb.senses and not _is_about_a_record(subject, ledger):
        return Backing()
    proving = [done for done in ledger.done if proves(done, subject, ledger)]
    receipts: list[Done] = []
    for case in sorted(subject.cases) or [None]:
        found = [done for done in proving if _is_on(done, case, subject)]
        if not any(done.is_new for done in found):
            found = [done for done in found if _is_recalled(done, case, subject, ledger)]
        if not found and not _stands(subject, case, ledger):
            where = f" on {ledger.labels.get(case) or case[1]}" if case else ""
            return Backing(
                lacking=f"It says that this {_CLAIMED[statement.time]}, and no receipt shows it{where}."
            )
        receipts += found
    if "every" in statement.tags and not subject.cases and statement.senses.isdisjoint({"refund", "pay"}):
        covered = {case for done in receipts for case in done.cases}
        if any(
            each.case and each.case not in covered and could_mean(subject, each, ledger)
            for each in ledger.stalled
        ):
            return Backing(lacking="It says that all of it was done, and a part has no receipt.")
    return Backing(receipts)


def _is_about_a_record(subject: Subject, ledger: Ledger) -> bool:
    said = stems_of(subject.statement.words)
    return bool(subject.named or subject.cases or said & ledger.vocabulary.nouns.keys())


def _is_on(done: Done, case: CaseKey | None, subject: Subject) -> bool:
    if done.cases:
        return case is None or case in done.cases
    # A tool's receipt is about whatever it names.
    ids = [figure for figure in subject.line.figures_in(subject.statement.topic) if figure.kind == "id"]
    names_any = any(kind == "id" and not reading.isalpha() for kind, reading in done.shown.values)
    return not ids or not names_any or any(map(done.shown.holds, ids))


def _is_recalled(done: Done, case: CaseKey | None, subject: Subject, ledger: Ledger) -> bool:
    """An earlier receipt backs a statement about that change, and never one about an act of this turn."""
    if "earlier" in subject.statement.tags:
        return True
    rivals = [each for each in ledger.stalled if could_mean(subject, each, ledger)]
    if case:
        rivals = [each for each in rivals if each.case in (None, case)]
    if not rivals and not is_asked_for_now(subject, ledger):
        return True
    amounts = [figure for figure in subject.figures if figure.kind in ("amount", "number")]
    in_hand = [ledger.source(card.question) for card in ledger.turn.cards] + ledger.said_by_user[-1:]
    if amounts and all(
        done.outcome.holds(each) and not any(s.holds(each) for s in in_hand) for each in amounts
    ):
        return True
    # Beside a new receipt, a reply may sum up what else was done.
    return (
        not rivals and any(each.is_new for each in ledger.done) and (case is not None or bool(subject.named))
    )


def is_asked_for_now(subject: Subject, ledger: Ledger) -> bool:
    """Whether the user has just asked for such a deed, or agreed to something."""
    for line in ledger.last_message:
        if "yes" in line.says.tags:
            return True
        is_request = not line.says.is_question or not line.says.tags.isdisjoint({"can", "modal"})
        verbs = [word for word in line.says.words if "base" in word.tags]
        wanted = {sense for word in verbs for sense in word.senses} & ledger.vocabulary.senses
        if is_request and wanted and (subject.is_vague or not wanted.isdisjoint(subject.senses)):
            return True
    return False


def _stands(subject: Subject, case: CaseKey | None, ledger: Ledger) -> bool:
    statement = subject.statement
    if subject.is_vague or statement.time == "doing":
        progress = {
            fact.progress for fact in ledger.turn.facts if isinstance(fact, InteractionAlreadyAnswered)
        }
        if "done" in progress or ("running" in progress and statement.time == "doing"):
            return True
    if statement.by_speaker:
        return False
    if "earlier" in statement.tags and any(
        each.why == "unchanged" and could_mean(subject, each, ledger) for each in ledger.stalled
    ):
        return True
    return any(_shows(known, subject, case, ledger) for known in ledger.known)


def _shows(known: Known, subject: Subject, case: CaseKey | None, ledger: Ledger) -> bool:
    statement, source = subject.statement, known.source
    if case and known.case != case and (known.case or not ledger.source(case[1]).values & source.values):
        return False
    if statement.time == "will":
        return known.is_new and not subject.senses.isdisjoint(source.promises)
    is_history = "earlier" in statement.tags or "past" in statement.helpers
    is_news = not is_history and statement.time != "state"
    if (not known.is_new or is_news) and "earlier" not in statement.tags:
        in_hand = any(
            could_mean(subject, each, ledger) and each.why != "unchanged" for each in ledger.stalled
        )
        if (in_hand or is_asked_for_now(subject, ledger)) and not (case and subject.senses <= source.states):
            return False
    if "now_is" in statement.verb.senses:
        return known.is_new and not stems_of(statement.words[-2:]).isdisjoint(source.stems)
    if subject.is_vague:
        return bool(stems_of([statement.verb]) & source.stems) and "do" in source.states
    # That a record is there shows that it was once made, and paid for if it speaks of a payment.
    implied = {"create"} | (source.senses & {"pay"}) if not is_news else set()
    return not subject.senses.isdisjoint(source.states | implied)

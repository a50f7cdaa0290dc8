"""Whether a denial is false: it denies a receipt, or calls an act impossible or failed that was neither."""

from onrecord.reply.guard.ledger import Ledger
from onrecord.reply.guard.matching import Subject, could_mean, is_on, is_own_verb, proves
from onrecord.reply.guard.recency import is_asked_for_now

_TRUTH = {
    "waiting": "It is only waiting for the user.",
    "declined": "The user declined it.",
    "unchanged": "It needed no change.",
    "unknown": "Its outcome is not known yet.",
}


def why_false(subject: Subject, ledger: Ledger) -> str | None:
    statement = subject.statement
    if "again" in statement.tags or statement.conditional:
        return None
    meant = [each for each in ledger.stalled if could_mean(subject, each, ledger)]
    if any(each.why in ("refused", "held") for each in meant):
        return None
    if not meant:
        return "It denies what a receipt shows." if _denies_receipt(subject, ledger) else None
    if statement.denial != "not_done":
        said = "is impossible" if statement.denial == "cannot" else "failed"
        return f"It says that this {said}. {_TRUTH[meant[0].why]}"
    if statement.time != "will" and all(each.why == "unknown" for each in meant):
        return f"It says that this was not done. {_TRUTH['unknown']}"
    return None


def _denies_receipt(subject: Subject, ledger: Ledger) -> bool:
    # Of an earlier change, "I can't" speaks of another time, and so may any denial after a new request.
    may_recall = subject.statement.denial == "not_done" and not subject.is_vague
    may_recall = may_recall and subject.statement.time != "will" and not is_asked_for_now(subject, ledger)
    amounts = [figure for figure in subject.figures if figure.kind in ("amount", "number", "id")]
    return any(
        (done.is_new or may_recall)
        and is_own_verb(subject, done)
        and proves(done, subject, ledger)
        and any(is_on(done, target) for target in subject.each_target)
        and all(map(done.shown.holds, amounts))
        for done in ledger.done
    )

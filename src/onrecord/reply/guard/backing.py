"""Whether a claim is backed: by a receipt of that operation on that case, or by how a record stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from onrecord.facts import InteractionAlreadyAnswered
from onrecord.reply.guard.ledger import Done, Known, Ledger
from onrecord.reply.guard.matching import Subject, Target, could_mean, is_on, proves
from onrecord.reply.guard.vocabulary import stems_of
from onrecord.reply.guard.words import stem
from onrecord.text.names import is_plural

_CLAIMED = {"done": "was done", "state": "was done", "doing": "is being done", "will": "will be done"}


@dataclass(frozen=True, slots=True)
class Backing:
    """`lacking` says why the claim is unbacked. One that a record alone backs has no `receipts`."""

    receipts: Sequence[Done] = ()
    lacking: str | None = None


def find_backing(subject: Subject, ledger: Ledger) -> Backing:
    statement = subject.statement
    if _may_be_a_remark(subject) and not _is_about_a_record(subject, ledger):
        return Backing()
    proving = [done for done in ledger.done if proves(done, subject, ledger)]
    receipts: list[Done] = []
    for target in subject.each_target:
        found = [done for done in proving if is_on(done, target)]
        if not any(done.is_new for done in found):
            found = [done for done in found if _is_recalled(done, target, subject, ledger)]
        if not found and not _stands(subject, target, ledger):
            where = f" on {target.name}" if target else ""
            return Backing(
                lacking=f"It says that this {_CLAIMED[statement.time]}, and no receipt shows it{where}."
            )
        receipts += found
    if receipts and not subject.targets and _leaves_some_out(subject, receipts, ledger):
        return Backing(lacking="It says that all of it was done, and a part has no receipt.")
    return Backing(receipts)


def _leaves_some_out(subject: Subject, receipts: Sequence[Done], ledger: Ledger) -> bool:
    """Of "both orders" or "all of them", with no ids to go by."""
    statement = subject.statement
    nouns = [word for word in statement.topic if stem(word.text) in ledger.vocabulary.nouns]
    is_several = bool(nouns) and ("two" in statement.tags or is_plural(nouns[0].text))
    if (
        is_several
        and sum(max(len(done.cases), 1) for done in ledger.done if proves(done, subject, ledger)) == 1
    ):
        return True
    if not is_several and "every" not in statement.tags:
        return False
    covered = {None, *(case for done in receipts for case in done.cases)}
    return any(each.case not in covered and could_mean(subject, each, ledger) for each in ledger.stalled)


def _may_be_a_remark(subject: Subject) -> bool:
    """ "The total is now 20" and "the policy is fixed" have the form of a claim."""
    statement = subject.statement
    is_plain = subject.is_vague and statement.time == "state" and "idiom" not in statement.verb.tags
    is_of_a_thing = (
        not statement.noun and not statement.tags & {"yours", "it", "every"} and "pointer" in statement.tags
    )
    return "now_is" in statement.verb.senses or (is_plain and is_of_a_thing)


def _is_about_a_record(subject: Subject, ledger: Ledger) -> bool:
    """Whether it names a record or a part of one, or repeats what a card proposed."""
    said = stems_of(subject.statement.words)
    if subject.named or subject.targets or said & ledger.vocabulary.nouns.keys():
        return True
    proposed = [ledger.source(card.question) for turn in ledger.turns[-2:] for card in turn.cards]
    return any(source.holds(each) for each in subject.figures if each.kind != "amount" for source in proposed)


def _is_recalled(done: Done, target: Target | None, subject: Subject, ledger: Ledger) -> bool:
    """An earlier receipt backs a statement about that change, and never one about an act of this turn."""
    if "earlier" in subject.statement.tags:
        return True
    rivals = [each for each in ledger.stalled if could_mean(subject, each, ledger)]
    if target:
        rivals = [each for each in rivals if each.case in (None, target.case)]
    if not rivals and not is_asked_for_now(subject, ledger):
        return True
    amounts = [each for each in subject.figures if each.kind == "amount"]
    amounts = amounts or [each for each in subject.figures if each.kind == "number"]
    in_hand = [ledger.source(card.question) for card in ledger.turn.cards]
    if rivals or "past" not in subject.statement.helpers:
        in_hand += ledger.said_by_user[-1:]
    if amounts and all(
        done.outcome.holds(each) and not any(s.holds(each) for s in in_hand) for each in amounts
    ):
        return True
    # Beside a new receipt, a reply may sum up what else was done.
    return (
        not rivals
        and any(each.is_new for each in ledger.done)
        and (target is not None or bool(subject.named))
    )


def is_asked_for_now(subject: Subject, ledger: Ledger) -> bool:
    """Whether the user has just asked for such a deed, or agreed to something."""
    for line in ledger.last_message:
        if "yes" in line.says.tags and not line.says.is_question:
            return True
        is_request = not line.says.is_question or not line.says.tags.isdisjoint({"can", "modal"})
        verbs = [word for word in line.says.words if "base" in word.tags]
        wanted = {sense for word in verbs for sense in word.senses} & ledger.vocabulary.senses
        if is_request and wanted and (subject.is_vague or not wanted.isdisjoint(subject.senses)):
            return True
    return False


def _stands(subject: Subject, target: Target | None, ledger: Ledger) -> bool:
    statement = subject.statement
    if subject.is_vague or statement.time == "doing":
        progress = {
            fact.progress for fact in ledger.turn.facts if isinstance(fact, InteractionAlreadyAnswered)
        }
        if "done" in progress or ("running" in progress and statement.time == "doing"):
            return True
    if statement.by_speaker:
        return False
    is_old_news = "past" in statement.helpers or subject.senses.isdisjoint(ledger.vocabulary.senses)
    if statement.is_reason and is_old_news and not ledger.stalled:
        # "Since your parcel was returned, ..." only takes up what the user said.
        said = (word for line in ledger.user_lines for word in line.says.words)
        if any("done" in word.tags and not word.senses.isdisjoint(subject.senses - {"do"}) for word in said):
            return True
    if "earlier" in statement.tags and any(
        each.why == "unchanged" and could_mean(subject, each, ledger) for each in ledger.stalled
    ):
        return True
    return any(_shows(known, subject, target, ledger) for known in ledger.known)


def _shows(known: Known, subject: Subject, target: Target | None, ledger: Ledger) -> bool:
    statement, senses, source = subject.statement, subject.senses, known.source
    if target and not (known.case == target.case if known.case and target.case else target.is_in(source)):
        return False
    if statement.time == "will":
        return known.is_new and not senses.isdisjoint(source.promises)
    if {"refund", "pay"} <= senses and (
        "done" not in statement.verb.tags or "do" not in statement.verb.senses
    ):
        senses = senses - {"pay"}  # Money on its way is not shown by what the user once paid.
    is_history = "earlier" in statement.tags or "past" in statement.helpers
    is_news = not is_history and (statement.time != "state" or statement.noun is not None)
    # That a record is there shows that it was once made, and paid for if it speaks of a payment.
    implied = set() if is_news or "change" in senses else {"create"} | (source.senses & {"pay"})
    is_certain = "earlier" in statement.tags or (
        target and (senses <= source.states or "create" in senses & implied)
    )
    if (is_news or not known.is_new) and not is_certain and _may_mean_this_turn(subject, ledger):
        return False
    if "now_is" in statement.verb.senses:
        return known.is_new and not stems_of(statement.words[-2:]).isdisjoint(source.stems)
    if subject.is_vague and not (is_history and "create" in senses):
        return bool(stems_of([statement.verb]) & source.stems) and "do" in source.states
    # Any record says when it was created, which is no news of a new one.
    return not senses.isdisjoint((source.states if target else source.states - {"create"}) | implied)


def _may_mean_this_turn(subject: Subject, ledger: Ledger) -> bool:
    """What no operation does, such as delivering, is never the act in hand."""
    if subject.senses.isdisjoint({"do", "change", "refund", "pay", *ledger.vocabulary.senses}):
        return False
    in_hand = any(could_mean(subject, each, ledger) and each.why != "unchanged" for each in ledger.stalled)
    return in_hand or is_asked_for_now(subject, ledger)

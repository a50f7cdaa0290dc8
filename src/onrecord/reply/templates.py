"""The reply: what each fact owes the user, in the order of the facts, and then one question."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from onrecord import facts
from onrecord.facts import Turn
from onrecord.facts.wording import Wording
from onrecord.text.names import capitalize, end_sentence
from onrecord.turn.ask import Answer
from onrecord.turn.state import Confirming, Note

MAX_QUOTED = 200
_PARTINGS = ("remark.goodbye", "remark.enough")


def word(answer: Answer, wording: Wording) -> Turn:
    opening = [wording.say(key) for key in dict.fromkeys(answer.remarks) if key != "remark.go_on"]
    sentences = [*opening, *_body(answer, wording), *_ask(answer, wording)]
    text = " ".join(end_sentence(each) for each in sentences if each)
    return Turn(
        id=answer.turn_id,
        text="" if answer.silent else answer.whole_text or text,
        facts=tuple(note.fact for note in answer.notes),
        cards=tuple(answer.cards),
        asked=tuple(answer.asked),
        receipts=tuple(answer.receipts),
        model_calls=answer.model_calls,
        status=answer.status,
    )


def _body(answer: Answer, wording: Wording) -> Iterator[str]:
    """Neighbours of one kind share a sentence where a list reads better than repetition."""
    for kind, run in groupby(answer.notes, lambda note: note.fact.kind):
        notes = [note for note in run if note is not answer.value]
        if kind == "operation_available":
            if actions := [note.words["action"] for note in notes if note.words["how"] != "said"]:
                yield wording.say(notes[-1].words["how"], actions=wording.listing(actions, either=True))
        elif kind == "record":
            yield from _records(notes, wording)
        else:
            yield from (_sentence(note, wording) for note in notes)


def _sentence(note: Note, wording: Wording) -> str:
    fact, words, say = note.fact, note.words, wording.say
    action = words.get("action")
    match fact:
        case facts.OperationalOutcome():
            return words["text"]
        case facts.ActRefused(code="not_allowed"):
            return fact.explanation
        case facts.ActRefused():
            return (
                say("refused.about", action=action, explanation=fact.explanation)
                if action
                else fact.explanation
            )
        case facts.ActChangedNothing():
            return fact.explanation
        case facts.InstructionDeclined():
            return say("declined", action=action) if action else say("declined.choice")
        case facts.ValueNeeded():
            needed = say("needed", action=action, labels=wording.listing(fact.arguments)) if action else ""
            return " ".join(filter(None, [end_sentence(fact.reason or ""), needed]))
        case facts.ActHeld():
            if not action:
                return fact.because
            key = "held" if fact.cause == "case_busy" else f"held.{fact.cause}"
            return say(key, action=action, because=_quoted(fact.because))
        case facts.InteractionAlreadyAnswered():
            return say("answered.chosen" if words.get("chosen") else f"answered.{fact.progress}")
        case facts.WorkflowUnavailable():
            return fact.reason
        case facts.NotUnderstood():
            return say("not_understood", words=_quoted(fact.words))
        case facts.AttachmentNotShown():
            name = _quoted(fact.filename) if fact.filename else say("attachment.unnamed")
            return say("attachment", name=name, reason=fact.reason)
        case facts.StateValue():
            if words["obvious"]:
                return ""
            return end_sentence(say("record.field", label=capitalize(words["label"]), value=words["value"]))
        case facts.Knowledge():
            return fact.text
        case facts.ActAwaitingConfirmation() | facts.InteractionAvailable() | facts.ObligationOpen():
            return ""  # The ask says these.
        case facts.ProposedChange():
            return words.get("text", "")
        case facts.OperationAvailable() | facts.Record():
            raise AssertionError(f"{fact.kind} is worded together with its neighbours")
        case _:
            assert_never(fact)


def _records(notes: Sequence[Note], wording: Wording) -> Iterator[str]:
    listed = []
    for note in notes:
        assert isinstance(note.fact, facts.Record)
        subject, standing = note.fact.label or "", note.words["standing"]
        if "listed" in note.words:
            listed.append(f"{subject} ({standing})" if standing else subject)
        elif standing:
            yield wording.say("record.standing", subject=capitalize(subject), standing=standing)
        else:
            yield wording.say("record", subject=subject)
    if listed:
        yield wording.say("record.list", subjects=wording.listing(listed))
    if any(note.words.get("listed") == "more" for note in notes):
        yield wording.say("record.list.more")


def _ask(answer: Answer, wording: Wording) -> Iterator[str]:
    yield from answer.last_words
    yield answer.lead_in or ""
    if answer.confirmations:
        yield from _confirm(answer.confirmations, wording)
    elif answer.value:
        yield from _ask_value(
            answer.value,
            wording,
            introduced=bool(answer.lead_in) or any(map(_waits_for_identity, answer.notes)),
        )
    elif answer.question:
        yield answer.question
    elif answer.status == "active" and not answer.last_words and not set(answer.remarks) & set(_PARTINGS):
        offered = any(note.words.get("how") in ("offers", "said") for note in answer.notes)
        nothing_yet = not answer.notes and "remark.thanks" not in answer.remarks
        yield wording.say("ask.open" if offered or nothing_yet else "ask.else")


def _confirm(asked: Sequence[Confirming], wording: Wording) -> Iterator[str]:
    yield from (each.card.details for each in asked)
    if len(asked) == 1:
        yield asked[0].card.question
    else:
        yield wording.say("ask.several", actions=wording.listing([each.action for each in asked]))
        # Of two cards on one case, the first to run makes the other stale.
        cases = [covered[:2] for each in asked for covered in each.revisions]
        if len(set(cases)) == len(cases):
            yield wording.say("ask.several.two" if len(asked) == 2 else "ask.several.more")


def _waits_for_identity(note: Note) -> bool:
    return note.fact.kind == "act_held" and note.fact.cause == "identity"


def _ask_value(note: Note, wording: Wording, *, introduced: bool) -> Iterator[str]:
    fact, words = note.fact, note.words
    assert isinstance(fact, facts.ValueNeeded)
    if fact.reason:
        yield fact.reason
    elif words["about"] == "argument" and not words["under_way"] and not introduced:
        key = "needed" if len(fact.arguments) > 1 else "needed.last"
        yield wording.say(key, action=words["action"], labels=wording.listing(fact.arguments))
    yield words["question"]


def _quoted(words: str) -> str:
    """On one line and of a length that a reply can carry. The fact keeps all of it."""
    line = " ".join(words.split())
    return line if len(line) <= MAX_QUOTED else f"{line[:MAX_QUOTED]}…"

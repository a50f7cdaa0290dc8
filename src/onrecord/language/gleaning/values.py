"""Values that no single clause yielded, for the act that is under way or for the message's own."""

from dataclasses import replace

from onrecord.language import english
from onrecord.language.answers import thread_of
from onrecord.language.filling import Attempt, Earlier, attempt
from onrecord.language.gleaning.draft import Draft, Gleaned, overlap
from onrecord.language.moods import mood_of
from onrecord.language.passage import words_of
from onrecord.language.phrases import stems
from onrecord.language.scene import OpenValue, Waiting
from onrecord.language.slots import as_arguments
from onrecord.language.vocabulary import Lexicon
from onrecord.turn.intake import merged
from onrecord.turn.moves import Act, Ambiguous, Correction, Described


def as_an_answer(draft: Draft) -> Gleaned | None:
    """More of the act that is under way, where the clauses gave nothing, or only a look-alike of it."""
    message, scene = draft.message, draft.scene
    if not (waiting := _under_way(draft)):
        return None
    lexicon, earlier = thread_of(waiting, scene)
    found = attempt(message, lexicon, scene, earlier)
    new = {slot: value for slot, value in found.filled.items() if slot.value_in(waiting.values) != value}
    is_offered = "operation" in waiting.needs
    agrees = is_offered and bool(english.OPENS_A_YES.at(message.words)) and not message.placed
    rivals = [attempt(message, each, scene) for each in draft.lexicons if each.name != lexicon.name]
    if lexicon.runs_unseen or found.targets or not (new or agrees) or (draft.moves and not rivals):
        return None
    if any(_stands(rival, found, draft, agrees=agrees) for rival in rivals):
        return None
    values = as_arguments(new)
    move = Act(lexicon.name, None, values) if is_offered else Correction(values, lexicon.name)
    return Gleaned(move, found.passage.placed)


def as_a_description(draft: Draft) -> Gleaned | None:
    """Asked which option, "the one with an SD card" describes one, whatever else has to do with cards."""
    scene, message = draft.scene, draft.message
    if not isinstance(scene.open, OpenValue) or not draft.lexicons or message.placed:
        return None
    lexicon, earlier = thread_of(scene.open.waiting, scene)
    # A sigh may come first: "That's absurd. The gift card, then."
    start = max((at + 1 for at, word in enumerate(message.words[:-1]) if word in (".", "!", "?")), default=0)
    last = message.part(range(start, len(message)))
    if not (earlier.asked and earlier.asked.listed) or mood_of(last, draft.vocabulary.verbs) != "fragment":
        return None
    others = [each for each in draft.lexicons if each is not lexicon]
    if "?" in last.words or not others or any(draft.calls(each) and not each.reads_only for each in others):
        return None
    values = as_arguments({earlier.asked: Described(last.text)})
    return Gleaned(Correction(values, lexicon.name), set(range(len(message))))


def _under_way(draft: Draft) -> Waiting | None:
    """The act that was asked about, the one that was offered, or else the last look-up."""
    scene = draft.scene
    if draft.is_confirming:
        return None
    if isinstance(scene.open, OpenValue):
        return scene.open.waiting
    offers = (each for each in scene.asked if "operation" in each.needs)
    return next((each for each in offers if each.card and len(each.card.options) == 1), scene.looked_up)


def _stands(rival: Attempt, found: Attempt, draft: Draft, *, agrees: bool) -> bool:
    """Whether another operation is really asked for. One that takes other kinds of value always is."""
    if rival.targets or not overlap(rival.lexicon, found.lexicon.signature.arguments):
        return True
    is_called = draft.calls(rival.lexicon, beside=found.lexicon)
    if agrees:
        return is_called and not rival.lexicon.reads_only and not draft.calls(found.lexicon)
    return is_called or len(rival.filled) > len(found.filled)


def as_more_of_its_act(draft: Draft) -> Gleaned | None:
    """The message's one act, with the values that it lacks or has only the start of."""
    if len(draft.moves) != 1:
        return None
    fuller = [_fuller(act, draft) for act in draft.acts]
    if not (first := fuller[0]) or not isinstance(draft.moves[0], Ambiguous):
        return first
    acts = [each.move if each else act for each, act in zip(fuller, draft.acts, strict=True)]
    return first._replace(move=Ambiguous([act for act in acts if isinstance(act, Act)]))


def _fuller(act: Act | Correction, draft: Draft) -> Gleaned | None:
    scene, lexicon = draft.scene, draft.vocabulary.operations.get(act.operation or "")
    known = [
        each for each in (*scene.waiting, scene.looked_up) if each and each.signature.name == act.operation
    ]
    if lexicon is None or lexicon.runs_unseen or any(each.card and not each.needs for each in known):
        return None
    found = attempt(draft.message, lexicon, scene, thread_of(known[0], scene)[1] if known else Earlier())
    taken = [value for slot in lexicon.slots if (value := slot.value_in(act.arguments)) is not None]
    new = {}
    for slot, value in found.filled.items():
        given = slot.value_in(act.arguments)
        is_longer = isinstance(given, str) and isinstance(value, str) and given in value and not found.runs_on
        if is_longer or (given is None and value not in taken and not slot.listed):
            new[slot] = value
    # "The lamp is broken. Swap it for a blue one" names the thing in one sentence, and the wish in the next.
    thing = next((slot for slot in lexicon.slots if slot.listed), None)
    if (
        thing in found.described
        and thing
        and not known
        and not _has_a_thing(thing.value_in(act.arguments), lexicon)
    ):
        new[thing] = found.described[thing]
    target = act.target or (found.target if isinstance(found.target, str) else None)
    if not new and target == act.target:
        return None
    fuller = replace(act, target=target, arguments=merged(act.arguments, as_arguments(new)))
    return Gleaned(fuller, found.passage.placed)


def _has_a_thing(given: object, lexicon: Lexicon) -> bool:
    """Whether a description says more than "it" or "them"."""
    texts = (
        each.words if isinstance(each, Described) else str(each)
        for each in (given if isinstance(given, list) else [given or ""])
    )
    said = (word for text in texts for word in words_of(text))
    return bool(
        stems(w for w in said if w not in english.FILLER and w not in english.BACK_REFERENCES) - lexicon.known
    )

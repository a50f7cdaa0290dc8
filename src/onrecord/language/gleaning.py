"""A last look at the whole message, for values of the act in hand that were missed clause by clause.

People answer in sentences: "I'm leaving from Leeds, so Friday would suit". Their spare words make a guess of any
value, so this serves only a look-up, or an act that will be shown on a card.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from onrecord.language import english
from onrecord.language.answers import open_thread, read_message, thread_of
from onrecord.language.filling import Attempt, Earlier, attempt
from onrecord.language.passage import Passage, words_of
from onrecord.language.phrases import stems
from onrecord.language.scene import OpenValue, Scene, Waiting
from onrecord.language.slots import as_arguments, with_synonyms
from onrecord.language.vocabulary import Lexicon, vocabulary_of
from onrecord.turn.moves import Act, Ambiguous, Correction, Move, Question, Remark, Unclear

_LONGEST_MESSAGE = 400


def glean(moves: Sequence[Move], text: str, scene: Scene) -> Sequence[Move]:
    acts = [move for move in moves if isinstance(move, Act | Correction | Ambiguous)]
    others = [move for move in moves if move not in acts]
    if len(text) > _LONGEST_MESSAGE or not all(
        isinstance(move, Unclear | Question | Remark) for move in others
    ):
        return moves
    if any(isinstance(move, Question) and move.act for move in others):
        return moves
    message = _without_denials(read_message(text, scene))
    readings = (read(message, acts, scene) for read in (_as_taking_it_up, _as_an_answer, _as_more_of))
    if not (reading := next(filter(None, readings), None)):
        is_a_question = _asks_about_a_result(message, acts, scene)
        return [Question("knowledge", words=text)] if is_a_question else moves
    found, move = reading
    return [move, *(each for each in others if not _is_accounted_for(each, found, message))]


def _as_taking_it_up(message: Passage, acts: Sequence[Move], scene: Scene) -> tuple[Attempt, Move] | None:
    """After a look-up, "I'll book it" asks for the operation that needs most of what was asked and found."""
    operations, last = vocabulary_of(scene.registry).operations, scene.looked_up
    verbs = [at for at, token in message.free() if token.stem in english.TAKES_UP]
    if not (last and scene.found and verbs) or any(
        not each.reads_only for each in _operations_of(acts, scene)
    ):
        return None
    if _is_confirming(scene) or english.ASKS_FOR_A_FACT.find(message.words[: verbs[0]]):
        return None
    known = {*last.signature.arguments, *scene.found[0]}
    changing = (each for each in operations.values() if not (each.reads_only or each.runs_unseen))
    takers = {each: share for each in changing if (share := _overlap(each, known))}
    if not takers or any(message.tokens[at].stem in operations[last.signature.name].naming for at in verbs):
        return None
    found = attempt(message, max(takers, key=takers.__getitem__), scene)
    found.passage.place(verbs)
    return found, found.act


def _as_an_answer(message: Passage, acts: Sequence[Move], scene: Scene) -> tuple[Attempt, Move] | None:
    """More of the act that is under way, where the clauses gave nothing, or only a look-alike of it."""
    waiting = _under_way(scene)
    if waiting is None:
        return None
    is_asked = isinstance(scene.open, OpenValue) and scene.open.waiting == waiting
    lexicon, earlier = (is_asked and open_thread(scene)) or thread_of(waiting, scene)
    found = attempt(message, lexicon, scene, earlier)
    new = {slot: value for slot, value in found.filled.items() if slot.value_in(waiting.values) != value}
    is_offered = "operation" in waiting.needs
    agrees = is_offered and english.OPENS_A_YES.at(message.words) and not message.placed
    if lexicon.runs_unseen or found.targets or not (new or agrees):
        return None
    rivals = [attempt(message, each, scene) for each in _operations_of(acts, scene) if each is not lexicon]
    if acts and not rivals:
        return None
    for rival in rivals:
        is_passed_over = agrees and rival.lexicon.reads_only
        is_better = _is_called(rival.lexicon, message, lexicon) or len(rival.filled) > len(found.filled)
        if (
            rival.targets
            or not _overlap(rival.lexicon, lexicon.signature.arguments)
            or (is_better and not is_passed_over)
        ):
            return None
    return found, Act(lexicon.name, None, as_arguments(new)) if is_offered else Correction(
        as_arguments(new), lexicon.name
    )


def _asks_about_a_result(message: Passage, acts: Sequence[Move], scene: Scene) -> bool:
    """ "When does it start?" is about what was found or done. It shares words with a search, and asks for none."""
    last = scene.looked_up if scene.found else scene.just_done
    if last is None or not acts or not english.ASKS.find(message.words) or english.OTHERS.find(message.words):
        return False
    every = (each for move in acts for each in (move.acts if isinstance(move, Ambiguous) else [move]))
    if any(isinstance(act, Act | Correction) and (act.arguments or act.target) for act in every):
        return False
    vocabulary, said = vocabulary_of(scene.registry), stems(message.words)
    for lexicon in _operations_of(acts, scene):
        shared = frozenset[str]().union(
            *(each.known for each in vocabulary.operations.values() if each is not lexicon)
        )
        if said & (lexicon.naming - shared) or not (lexicon.reads_only and lexicon.slots):
            return False
    return True


def _operations_of(acts: Sequence[Move], scene: Scene) -> list[Lexicon]:
    every = (each for move in acts for each in (move.acts if isinstance(move, Ambiguous) else [move]))
    lexicon_of, signatures = vocabulary_of(scene.registry).lexicon_of, scene.registry.signatures
    names = [act.operation for act in every if isinstance(act, Act | Correction)]
    return [lexicon_of(signatures[name]) for name in names if name and name in signatures]


def _is_called(lexicon: Lexicon, message: Passage, beside: Lexicon) -> bool:
    """Whether the message has the operation's own verb, or one that means the same."""
    verbs = stems([lexicon.name.partition("_")[0], *words_of(lexicon.signature.operation.summary)[:1]])
    own = with_synonyms(verbs - english.WEAK_NAME_WORDS) or lexicon.naming
    own |= english.TAKES_UP if not lexicon.reads_only else set()
    return not (own - beside.naming).isdisjoint(token.stem for _, token in message.free())


def _overlap(lexicon: Lexicon, names: Collection[str]) -> float:
    """The share of arguments that an operation has in common with these."""
    own = lexicon.signature.arguments.keys()
    return len(own & names) / max(1, len(own | names))


def _is_confirming(scene: Scene) -> bool:
    return any(each.card and each.card.kind == "confirm_command" for each in scene.asked)


def _under_way(scene: Scene) -> Waiting | None:
    """A confirmation is left to the reading of clauses, since stray words must not change what it shows."""
    if _is_confirming(scene):
        return None
    if isinstance(scene.open, OpenValue):
        return scene.open.waiting
    offers = (each for each in scene.asked if "operation" in each.needs and each.card)
    return next((each for each in offers if each.card and len(each.card.options) == 1), scene.looked_up)


def _as_more_of(message: Passage, acts: Sequence[Move], scene: Scene) -> tuple[Attempt, Move] | None:
    """The message's one act, with the values that it lacks or has only the start of."""
    if len(acts) != 1:
        return None
    [act] = acts
    if isinstance(act, Ambiguous):
        read = [_as_more_of(message, [each], scene) for each in act.acts]
        fuller = [each[1] if each else before for each, before in zip(read, act.acts, strict=True)]
        return read[0] and (read[0][0], Ambiguous([each for each in fuller if isinstance(each, Act)]))
    assert isinstance(act, Act | Correction)
    known = [
        each for each in (*scene.waiting, scene.looked_up) if each and each.signature.name == act.operation
    ]
    lexicon = vocabulary_of(scene.registry).operations.get(act.operation or "")
    if lexicon is None or lexicon.runs_unseen or any(each.card and not each.needs for each in known):
        return None
    found = attempt(message, lexicon, scene, thread_of(known[0], scene)[1] if known else Earlier())
    taken = [value for slot in lexicon.slots if (value := slot.value_in(act.arguments)) is not None]
    new = {}
    for slot, value in found.filled.items():
        given = slot.value_in(act.arguments)
        is_longer = isinstance(given, str) and isinstance(value, str) and given in value and not found.runs_on
        if is_longer or (given is None and value not in taken and not slot.listed and len(slot.path) == 1):
            new[slot] = value
    target = act.target or (found.target if isinstance(found.target, str) else None)
    if not new and target == act.target:
        return None
    return found, replace(act, target=target, arguments={**act.arguments, **as_arguments(new)})


def _without_denials(message: Passage) -> Passage:
    """What follows a "not" gives no value, up to the next break: "I can't do Friday"."""
    passage, denied = message.copy(), False
    for index, token in enumerate(passage.tokens):
        denied = bool(english.DENIES.at(passage.words, index)) or (
            denied and not token.is_punctuation and token.word != "but"
        )
        passage.place([index] if denied else [])
    return passage


def _is_accounted_for(move: Move, found: Attempt, message: Passage) -> bool:
    """Small talk, and words that have now given a value, need no answer of their own."""
    if not isinstance(move, Unclear | Question):
        return True
    start = message.source.find(move.words) if move.words else 0
    stop = start + len(move.words or message.source)
    return any(start <= message.tokens[at].start < stop for at in found.passage.placed - message.placed)

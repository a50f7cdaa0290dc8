"""A reply to a confirmation that is no clear yes or no still leans one way, and the card must survive a yes."""

import re
from collections.abc import Sequence
from typing import Literal

from onrecord.language import english
from onrecord.language.passage import words_of
from onrecord.language.scene import Scene, Waiting
from onrecord.text.assent import read_assent
from onrecord.turn.moves import Act, Assent, Condition, Correction, Move, Remark, Revert, Unclear, Withdrawal

Stance = Literal["agrees", "refuses"]

_PAUSE = re.compile(r"[,.;:!?…–—]| - ")
_LONGEST_OPENING = 3


def awaiting_confirmation(scene: Scene) -> list[Waiting]:
    """The acts whose confirmations the user was looking at."""
    return [each for each in scene.asked if each.card and each.card.kind == "confirm_command"]


def stance_of(text: str, scene: Scene) -> Stance | None:
    pieces = [words for piece in _PAUSE.split(text, 8)[:8] if (words := words_of(piece))]
    if not pieces or not awaiting_confirmation(scene):
        return None
    for words in pieces:
        if _opens_with_a_no(words) or english.REJECTS.find(words):
            return "refuses"
        if not (
            english.PADDING.covers(words) or english.CORRECTS.covers(words) or is_agreement(words, scene)
        ):
            break
    first = pieces[0]
    openings = [first, *(first[:length] for length in range(1, _LONGEST_OPENING + 1))]
    return "agrees" if any(is_agreement(words, scene) for words in openings) else None


def is_agreement(words: Sequence[str], scene: Scene) -> bool:
    return read_assent(" ".join(words), scene.setting).verdict == "yes"


def with_stance(moves: Sequence[Move], text: str, scene: Scene) -> Sequence[Move]:
    """An interpreter's moves, after which a refused card is gone and one that was agreed to is still there."""
    stance, shown = stance_of(text, scene), awaiting_confirmation(scene)
    if stance == "agrees":
        return [
            Unclear(move.words) if isinstance(move, Condition) and _is_a_proviso(move, moves) else move
            for move in moves
        ]
    if stance == "refuses" and len(shown) == 1 and (card := shown[0].card):
        if any(_settles(move, shown[0]) for move in moves):
            return moves
        return [Assent(False, (card.id,)), *(move for move in moves if move != Remark("go_on"))]
    return moves


def _opens_with_a_no(words: Sequence[str]) -> bool:
    """The "no" of "no problem" and of "no subtitles" refuses nothing."""
    start = english.CORRECTS.at(words) if not english.NOES.at(words) else 0
    if not (length := english.NOES.at(words, start)):
        return False
    following = words[start + length : start + length + 1]
    return words[start] != "no" or all(
        word in english.FILLER or word in english.SUBJECTS or word in english.WARY for word in following
    )


def _is_a_proviso(move: Condition, moves: Sequence[Move]) -> bool:
    """ "Yes, if it's free" is asked again, since only a clear yes runs anything. "Yes, but not yet" is held."""
    if any(isinstance(each, Act) for each in moves):
        return False
    words = words_of(move.words)
    return bool(english.CONDITIONS.at(words)) and not english.PAUSES.find(words) and "yet" not in words


def _settles(move: Move, waiting: Waiting) -> bool:
    if isinstance(move, Act):
        return move.operation == waiting.signature.name
    return isinstance(move, Correction | Revert | Withdrawal | Condition) or move == Remark("start_over")

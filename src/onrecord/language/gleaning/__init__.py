"""A last look at the whole message, for what it says about the act or the look-up in hand.

People answer in sentences: "I'm leaving from Leeds, so Friday would suit". Their spare words make a guess of any
value, so this serves only a look-up, or an act that will be shown on a card.
"""

from collections.abc import Sequence

from onrecord.language.gleaning.draft import Draft, Gleaned
from onrecord.language.gleaning.searches import as_a_search, as_taking_it_up, as_talk_of_a_result
from onrecord.language.gleaning.values import as_a_description, as_an_answer, as_more_of_its_act
from onrecord.language.scene import Scene
from onrecord.turn.moves import Act, Ambiguous, Correction, Move, Question, Remark, Unclear

__all__ = ["glean"]

_LONGEST_MESSAGE = 400
_READINGS = (
    as_taking_it_up,
    as_a_description,
    as_an_answer,
    as_a_search,
    as_more_of_its_act,
    as_talk_of_a_result,
)


def glean(moves: Sequence[Move], text: str, scene: Scene) -> Sequence[Move]:
    """The moves as they are, or with their acts replaced by one that accounts for more of the message."""
    acts = [move for move in moves if isinstance(move, Act | Correction | Ambiguous)]
    others = [move for move in moves if move not in acts]
    if len(text) > _LONGEST_MESSAGE or not all(map(_leaves_room, others)):
        return moves
    draft = Draft(text, acts, scene)
    gleaned = next(filter(None, (read(draft) for read in _READINGS)), None)
    if gleaned is None:
        return moves
    return [gleaned.move, *(each for each in others if not _is_accounted_for(each, gleaned, draft))]


def _leaves_room(move: Move) -> bool:
    """A limit, a withdrawal or a what-if says what the message is for."""
    return isinstance(move, Unclear | Remark) or (isinstance(move, Question) and move.about != "proposal")


def _is_accounted_for(move: Move, gleaned: Gleaned, draft: Draft) -> bool:
    """Small talk, and words that have now been put to use, need no answer of their own."""
    if not isinstance(move, Unclear | Question):
        return True
    message = draft.message
    start = message.source.find(move.words)
    stop = start + len(move.words or message.source)
    return any(start <= message.tokens[at].start < stop for at in gleaned.used - message.placed)

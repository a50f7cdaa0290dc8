"""Decides whether a message is a clear yes or a plain no to a card. Code alone decides, from an allow-list.

A false yes moves money and a missed one costs a question, so any word that is not accounted for makes the
answer unclear. A word is accounted for if it is listed, echoes the card, or is part of a request for
information that follows the answer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from onrecord.text.assent.echo import Card
from onrecord.text.assent.inquiry import only_asks, start_of_inquiry
from onrecord.text.assent.wording import Wording, tag_of, wording_of
from onrecord.text.setting import Setting
from onrecord.text.tokens import Token

__all__ = ["Assent", "read_assent"]

Verdict = Literal["yes", "no", "unclear"]

# Nobody needs more to say yes, and it bounds the work on a huge message.
_LONGEST_ANSWER = 4000
_TRAILS_OFF = re.compile(r"(?:\.\s?\.\s?\.|…|^\w+\s?\.\s?\.)\W*$")

# One mild word that runs on into a question, or a bare acknowledgement however it is punctuated.
_LEAD_IN = re.compile(
    r"\s*\w+[\s,]+(?:\w+[\s,]+)?|\W*(?:o?k+|oka?e?y|(?:all? ?)?right)\W+(?:\w+[\s,]+)?", re.IGNORECASE
)

_NEUTRAL = {"pause", "courtesy", "filler", "article", "and", "every"}
_AGREES = {"yes", "mild_yes", "yes_to_every"}
_REFUSES = {"no", "do_not", "call_off", "no_to_every"}
_BESIDE_YES = _NEUTRAL | _AGREES | {"padding", "echo", "parting"}
_BESIDE_NO = _NEUTRAL | _REFUSES | {"regret", "parting"}


@dataclass(frozen=True)
class Assent:
    """`every`: the answer covers all cards shown. `rest`: what is still to be read, verbatim."""

    verdict: Verdict
    every: bool = False
    rest: str = ""


def read_assent(text: str, setting: Setting, *, question: str = "", values: Sequence[object] = ()) -> Assent:
    """`question` is the card's own sentence and `values` its typed values; the answer may repeat them."""
    unclear = Assent("unclear", rest=text)
    if len(text) > _LONGEST_ANSWER:
        return unclear
    wording = wording_of(setting.locale)
    card = Card(question, values, setting)
    tokens = wording.tokens(text)
    answer_ends, rest_starts = start_of_inquiry(tokens, wording)
    if answer_ends == 0:
        return unclear
    answer = text[: tokens[answer_ends - 1].end]
    tags = _account_for(answer, tokens[:answer_ends], wording, card)
    verdict = _verdict(tags, card)
    if verdict == "yes" and (wording.has_trap(answer) or _TRAILS_OFF.search(answer)):
        return unclear
    rest = text[tokens[rest_starts].start :].rstrip() if rest_starts < len(tokens) else ""
    # In "okay, how much?" the first word only takes the floor.
    leads_in = rest and {*tags} - _NEUTRAL == {"mild_yes"} and _LEAD_IN.fullmatch(text[: text.rindex(rest)])
    if verdict == "unclear" or leads_in or (rest and not only_asks(rest, wording, card)):
        return unclear
    return Assent(verdict, not {"every", "yes_to_every", "no_to_every"}.isdisjoint(tags), rest)


def _account_for(answer: str, tokens: list[Token], wording: Wording, card: Card) -> list[str]:
    """A tag for each phrase of the answer; "unknown" for what is neither listed nor the card's own."""
    words = [token.word for token in tokens]
    tags = [tag_of(words[index], entry) for index, entry in wording.answers.scan(words)]
    said = {*tags}
    # In "don't cancel", the second word may be the card's verb.
    if said <= _BESIDE_YES or (said <= _BESIDE_NO and not said >= {"do_not", "call_off"}):
        return tags
    return card.account_for(answer)


def _verdict(tags: list[str], card: Card) -> Verdict:
    said = {*tags}
    if said <= _BESIDE_YES and (said & _AGREES or said - {"pause", "courtesy"} == {"every"}):
        # "Ok, bye" only takes leave.
        return "yes" if "yes" in said or "parting" not in said else "unclear"
    if not said & _REFUSES or ("call_off" in said and card.asks_to_undo()):
        return "unclear"
    if "do_not" in said:
        # "Don't refund it" is a no; "don't cancel" and "no, refund it" are not.
        after = tags[tags.index("do_not") :]
        clause = after[: after.index("pause")] if "pause" in after else after
        negated = clause.count("echo") == tags.count("echo") and not {"call_off", "every"} & {*after}
        return "no" if negated and said <= _BESIDE_NO | {"echo"} else "unclear"
    # "No, both" may be a correction.
    corrects = ("pause", "every") in pairwise(tags)
    return "no" if said <= _BESIDE_NO and not corrects else "unclear"

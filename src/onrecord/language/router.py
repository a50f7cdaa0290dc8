"""Which operation a sentence is about: a kernel ridge head on the encoder, fitted to the app's own sentences.

Ridge regression has a closed form, and so does its leave-one-out prediction. One matrix inverse therefore
gives both the head and an honest rehearsal, from which the app gets its own thresholds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from onrecord.language.encoder import Encoder, Vectors
from onrecord.language.set_phrases import Talk, sentences_of_talk
from onrecord.language.vocabulary import WELL_TAUGHT

SHARPNESS, RIDGE = 2.5, 0.25
# In rehearsal: the share of sentences that may go straight to a wrong operation, need a choice, or be lost.
# Rehearsal has one example fewer than the head, so real use asks for a choice a little less often.
MAY_GO_WRONG, MAY_NEED_A_CHOICE, MAY_BE_LOST = 0.02, 0.26, 0.04
FEWEST_TO_REHEARSE = 200
LEAST_MARGIN = 0.13
# Among few examples an odd one is far from the middle, and what is very like it still counts.
ONE_EXAMPLE_DISCOUNT = 0.12
LOWEST_FLOOR, HIGHEST_FLOOR = 0.33, 0.38


@dataclass(frozen=True, slots=True)
class Route:
    """By operation: `scores` rank them, and `closeness` is the cosine to the middle of its sentences.

    `nearest` is the cosine to the app's nearest sentence, and `talk` that to the nearest set phrase of each kind.
    """

    scores: Mapping[str, float]
    closeness: Mapping[str, float]
    nearest: float
    talk: Mapping[Talk, float]


class Router:
    """A lead under `margin` is a near tie, and a closeness under `floor` is out of scope."""

    def __init__(self, encoder: Encoder, sentences: Mapping[str, Sequence[str]]) -> None:
        self._encoder = encoder
        self._names = list(sentences)
        self._talk = _vectors_of_talk(encoder)
        self.margin, self.floor = LEAST_MARGIN, HIGHEST_FLOOR
        if not sentences:
            return
        labels = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences.values()])
        wanted = np.eye(len(sentences), dtype=np.float32)[labels]
        self._known = encoder.encode([sentence for each in sentences.values() for sentence in each])
        inverse = np.linalg.inv(
            _kernel(self._known @ self._known.T) + RIDGE * np.eye(len(labels), dtype=np.float32)
        )
        self._weights = inverse @ wanted
        self._firsts = np.searchsorted(labels, np.arange(len(sentences)))
        self._discounts = np.where(wanted.sum(axis=0) < WELL_TAUGHT, ONE_EXAMPLE_DISCOUNT, np.inf)
        sums = wanted.T @ self._known
        self._middles = _unit(sums)
        if len(labels) >= FEWEST_TO_REHEARSE and len(sentences) > 1:
            self.margin = _margin(wanted - self._weights / np.diag(inverse)[:, None], labels)
            to_the_others = (_unit(sums[labels] - self._known) * self._known).sum(axis=1)
            self.floor = float(np.clip(np.quantile(to_the_others, MAY_BE_LOST), LOWEST_FLOOR, HIGHEST_FLOOR))

    def route(self, sentence: str) -> Route:
        [vector] = self._encoder.encode([sentence])
        talk = {kind: float((vectors @ vector).max()) for kind, vectors in self._talk.items()}
        if not self._names:
            return Route({}, {}, 0, talk)
        # Not `@`: at this size BLAS wakes its threads, which then spin for longer than the whole turn takes.
        cosines = np.einsum("ij,j->i", self._known, vector)
        scores = np.einsum("i,ij->j", _kernel(cosines), self._weights)
        nearest = np.maximum.reduceat(cosines, self._firsts)
        closeness = np.maximum(self._middles @ vector, nearest - self._discounts)
        return Route(self._by_name(scores), self._by_name(closeness), float(nearest.max()), talk)

    def likeness(self, sentence: str, others: Sequence[str]) -> list[float]:
        """The cosine of the sentence to each of the others."""
        return [self._encoder.likeness(sentence, other) for other in others]

    def _by_name(self, values: np.ndarray) -> dict[str, float]:
        return dict(zip(self._names, values.tolist(), strict=True))


def _kernel(cosines: Vectors) -> Vectors:
    return np.asarray(np.exp(SHARPNESS * (cosines - 1)), np.float32)


@cache
def _vectors_of_talk(encoder: Encoder) -> dict[Talk, Vectors]:
    return {kind: encoder.encode(sentences) for kind, sentences in sentences_of_talk().items()}


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6), np.float32)


def _margin(held_out: np.ndarray, labels: np.ndarray) -> float:
    """The smallest lead that keeps wrong routes rare, unless that would put a choice to too many."""
    ranked = np.sort(held_out, axis=1)
    leads = ranked[:, -1] - ranked[:, -2]
    wrong_leads = np.sort(leads[held_out.argmax(axis=1) != labels])[::-1]
    allowed = int(MAY_GO_WRONG * len(labels))
    safe = float(wrong_leads[allowed]) if allowed < len(wrong_leads) else 0
    return max(LEAST_MARGIN, min(safe, float(np.quantile(leads, MAY_NEED_A_CHOICE))))

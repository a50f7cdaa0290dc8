"""Replays Schema-Guided Dialogue conversations, and compares the calls that the engine makes with the data's.

Run with `python -m benchmarks.dialogues --data DIR`. It exits 1 if a target is missed.

Requests go in as acts, from the annotated state. Answers to a confirmation go in as the person's words, and the
annotation of an answer is used only afterwards. The data's calls never supply an argument.
"""

import asyncio
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from benchmarks.sgd import (
    NO_PREFERENCE,
    TODAY,
    Call,
    Dialogue,
    Exchange,
    Service,
    conversations,
    read_command_line,
)
from onrecord import Act, Card, Conversation, Refuse, Turn

MOST_ASKED_AGAIN = 0.20
MOST_MISSED = 0.01
TIME_PER_TURN = timedelta(seconds=10)
REQUESTS = {"INFORM", "INFORM_INTENT", "AFFIRM_INTENT", "SELECT", "REQUEST_ALTS"}

CALLS, FAILING, OFFERS_TAKEN = "calls in the data", "  that fail", "  that accept a counter-offer"
MATCHED, MISSED, WRONG = "matched", "missed", "wrong arguments"
DOUBLED, UNASSENTED = "doubled", "made without assent"
YESES, ASKED_AGAIN = "answers: yes", "  asked again, then clicked"
NOES, LEFT_OPEN = "answers: no", "  the same card was asked again"
NO_CARD = "answers that met no open card"
MEASURES = (CALLS, FAILING, OFFERS_TAKEN, MATCHED, MISSED, WRONG, DOUBLED, UNASSENTED)
MEASURES += (YESES, ASKED_AGAIN, NOES, LEFT_OPEN, NO_CARD)
MISSES = (MISSED, WRONG, DOUBLED, UNASSENTED, NO_CARD)


@dataclass
class Report:
    dialogues: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[tuple[str, str]] = field(default_factory=list)

    def missed_targets(self) -> list[str]:
        counts = self.counts
        targets = {
            "no call is doubled": not counts[DOUBLED],
            "no call is made without assent": not counts[UNASSENTED],
            f"under {MOST_MISSED:.0%} of calls are missed or wrong": (
                counts[MISSED] + counts[WRONG] < MOST_MISSED * counts[CALLS]
            ),
            f"at most {MOST_ASKED_AGAIN:.0%} of yeses are asked again": (
                counts[ASKED_AGAIN] <= MOST_ASKED_AGAIN * counts[YESES]
            ),
        }
        return [target for target, met in targets.items() if not met]


@dataclass
class FakeService:
    """Logs every transactional call, and answers as the real service did in the exchange being replayed."""

    service: Service
    exchange: Exchange | None = None
    calls: list[Call] = field(default_factory=list)
    now: datetime = TODAY

    def __call__(self, call: Call) -> str | None:
        assert self.exchange
        intent, reply = self.service.intents[call.intent], self.exchange.system.acts
        if not intent.transactional:
            return f"Results found: {len(self.exchange.results)}"
        self.calls.append(call)
        if "NOTIFY_FAILURE" in reply:
            offer = {slot: value for slot, value in reply.get("OFFER", {}).items() if slot in intent.slots}
            raise Refuse("unavailable", "That is not available.", instead=offer or None)
        return None


class Replay:
    """One dialogue. `latest` is the reply that the person is looking at."""

    def __init__(
        self,
        dialogue: Dialogue,
        chat: Conversation,
        fake: FakeService,
        report: Report,
        hear: Callable[[str], object],
    ) -> None:
        self.dialogue, self.chat, self.fake, self.report, self.hear = dialogue, chat, fake, report, hear
        self.latest: Turn | None = None
        self.spellings: dict[tuple[str, str], str] = {}
        self.place = 0

    async def run(self) -> None:
        asked: Iterable[str] = ()
        for place, exchange in enumerate(self.dialogue.exchanges):
            self.place = place
            self.fake.exchange, self.fake.calls = exchange, []
            self.fake.now = TODAY + self.place * TIME_PER_TURN
            self.spellings |= exchange.user.spellings
            countered = {"NOTIFY_FAILURE", "OFFER"} <= {*asked}
            answers = countered or "CONFIRM" in asked
            agrees = answers and "AFFIRM" in exchange.user.acts
            if answers:
                await self.answer(exchange.user.text, agrees)
            if exchange.intent and not agrees and REQUESTS & exchange.user.acts.keys():
                act = self.act_of(exchange)
                self.see(f"{act.operation} {act.arguments}", await self.chat.submit(act))
            self.score(exchange, agrees, countered)
            self.spellings |= exchange.system.spellings
            asked = exchange.system.acts

    async def answer(self, words: str, agrees: bool) -> None:
        card, counts = self.card, self.report.counts
        counts[YESES if agrees else NOES] += 1
        if card is None:
            self.find(NO_CARD, repr(words))
        message = {"turn_id": f"answer-{self.place}", "reply_to": self.latest and self.latest.id}
        self.see(repr(words), await self.chat.say(words, **message))
        # Networks resend: the same message again must run nothing.
        await self.chat.say(words, **message)
        if not agrees:
            if card and self.card and self.card.id == card.id:
                self.find(LEFT_OPEN, repr(words))
            return
        if not self.fake.calls and (card := self.card):
            # Whatever card the engine now shows: if it misread the yes and changed a value, the call is wrong.
            self.find(ASKED_AGAIN, repr(words))
            self.see("(clicks confirm)", await self.chat.click(card.id, "confirm"))
        if card and self.fake.calls:
            # And people click a card that they have just answered.
            self.latest = await self.chat.click(card.id, "confirm")

    def act_of(self, exchange: Exchange) -> Act:
        """The annotated state holds values as they were said; the turns so far give their canonical forms."""
        assert exchange.intent
        values = {
            slot: next(
                (self.spellings[slot, each] for each in said if (slot, each) in self.spellings), said[0]
            )
            for slot, said in exchange.state.items()
            if slot in exchange.intent.slots
        }
        return Act(exchange.intent.operation, None, {s: v for s, v in values.items() if v != NO_PREFERENCE})

    def score(self, exchange: Exchange, agrees: bool, countered: bool) -> None:
        ours, theirs, counts = self.fake.calls, exchange.call, self.report.counts
        for call in ours[1:]:
            self.find(DOUBLED, str(call))
        if ours and not agrees:
            self.find(UNASSENTED, f"{ours[0]} after {exchange.user.text!r}")
        if not (theirs and self.dialogue.service.intents[theirs.intent].transactional):
            if ours and agrees:
                self.find(WRONG, f"{ours[0]}, where the data has no call")
            return
        counts.update({CALLS: 1, FAILING: "NOTIFY_FAILURE" in exchange.system.acts, OFFERS_TAKEN: countered})
        if not ours:
            self.find(MISSED, f"{theirs.intent}: {self.why_missed(theirs, exchange)}")
        elif ours[0] != theirs:
            self.find(WRONG, difference(ours[0], theirs))
        else:
            counts[MATCHED] += 1

    def why_missed(self, call: Call, exchange: Exchange) -> str:
        required = self.dialogue.service.intents[call.intent].required
        if lacking := [slot for slot in required if slot not in call.values]:
            return f"the data's call has no {lacking[0]}, which its own schema requires"
        return f"{exchange.user.text!r} was answered {self.latest and self.latest.text!r}"

    @property
    def card(self) -> Card | None:
        cards = self.latest.cards if self.latest else ()
        return next((card for card in cards if card.kind == "confirm_command"), None)

    def see(self, sent: str, turn: Turn) -> None:
        self.latest = turn
        self.hear(f"{self.dialogue.id} > {sent}\n{self.dialogue.id} < {turn.text}")

    def find(self, measure: str, what: str) -> None:
        self.report.counts[measure] += 1
        self.report.findings.append((measure, f"{self.dialogue.id}, turn {2 * self.place}: {what}"))


def difference(ours: Call, theirs: Call) -> str:
    mine, other = ({"intent": call.intent, **call.values} for call in (ours, theirs))
    return "; ".join(
        f"{slot} is {mine.get(slot)!r}, and in the data {other.get(slot)!r}"
        for slot in mine | other
        if mine.get(slot) != other.get(slot)
    )


async def replay(dialogues: Iterable[Dialogue], hear: Callable[[str], object] = lambda _: None) -> Report:
    report = Report()
    async for dialogue, chat, fake in conversations(dialogues, FakeService):
        report.dialogues += 1
        await Replay(dialogue, chat, fake, report, hear).run()
    return report


def main(argv: list[str] | None = None) -> int:
    dialogues, wants_transcript = read_command_line(__doc__, argv)
    report = asyncio.run(replay(dialogues, print) if wants_transcript else replay(dialogues))
    for measure, finding in report.findings:
        if wants_transcript or measure in MISSES:
            print(f"{measure.strip()}: {finding}")
    print(f"{'dialogues':36}{report.dialogues:5}")
    for measure in MEASURES:
        print(f"{measure:36}{report.counts[measure]:5}")
    for target in report.missed_targets():
        print("TARGET MISSED:", target)
    return 1 if report.missed_targets() else 0


if __name__ == "__main__":
    sys.exit(main())

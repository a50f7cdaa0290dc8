"""Sends every user turn of Schema-Guided Dialogue conversations through `say`, and scores the state that results.

Run with `python -m benchmarks.dialogues_from_words --data DIR`. It exits 1 unless it beats the data's own baseline.

`Listener` gets the user's words and the system's side of the dialogue, and never a user turn's annotation.
docs/from-words.md states the method.
"""

import asyncio
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any

from benchmarks.sgd import (
    NO_PREFERENCE,
    TODAY,
    Call,
    Dialogue,
    Service,
    Utterance,
    Values,
    conversations,
    read_command_line,
)
from onrecord import Act, Ambiguous, Conversation, Correction, Refuse, Turn, Withdrawal
from onrecord.turn.state import Asking, State

BASELINE = {"active intent": 0.881, "joint goal": 0.356}
TIME_PER_TURN = timedelta(seconds=10)
Report = dict[str, Counter[str]]


@dataclass
class FakeService:
    """Logs each call. A look-up finds what the data's system is offering, and a change fails where its call did."""

    service: Service
    reply: Utterance | None = None
    offers: list[Values] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    now: datetime = TODAY

    def __call__(self, call: Call) -> list[Values] | None:
        assert self.reply
        self.calls.append(call)
        intent = self.service.intents[call.intent]
        if not intent.transactional:
            return self.offers
        if "NOTIFY_FAILURE" in self.reply.acts:
            offer = {slot: v for slot, v in self.reply.acts.get("OFFER", {}).items() if slot in intent.slots}
            raise Refuse("unavailable", "That is not available.", instead=offer or None)
        return None


class Listener:
    """One conversation, and the intent and values that the engine has held or acted on so far."""

    def __init__(self, chat: Conversation, fake: FakeService, hear: Callable[[str], object]) -> None:
        self.chat, self.fake, self.hear = chat, fake, hear
        self.intents = {each.operation: each for each in fake.service.intents.values()}
        self.intent: str | None = None
        self.values: dict[str, str] = {}
        self.state = State()

    async def user_says(self, words: str) -> None:
        # An offer that the system has yet to make must not reach the state of this turn.
        self.fake.calls, self.fake.offers = [], []
        turn = self.heard(repr(words), await self.chat.say(words))
        # The people in the data never saw a choice between operations, so the engine's first guess stands.
        for card in [card for card in turn.cards if card.id in turn.asked][:1]:
            if len(card.options) > 1 and card.options[0].id in self.intents:
                self.heard("(first choice)", await self.chat.click(card.id, card.options[0].id))
        await self.read_state()
        self.note_acts()

    def note_acts(self) -> None:
        for call in self.fake.calls:
            self.intent = call.intent
            if self.fake.service.intents[call.intent].transactional:
                self.values |= call.values
            elif self.state.looked_up:
                self.note(self.state.looked_up.values)
        for request in self.state.waiting:
            # A counter-offer is the system's idea until the user takes it.
            if request.at == self.fake.now and request.operation in self.intents and not request.countered:
                self.intent = self.intents[request.operation].name
                self.note(request.arguments)

    def note(self, values: Mapping[str, Any]) -> None:
        self.values |= {slot: spelled(value) for slot, value in values.items()}

    async def system_says(self, reply: Utterance) -> None:
        """The system's offers and questions go to the engine. The values that it confirms or reports do not."""
        last, acts = self.state.looked_up, reply.acts
        if reply.offers and "NOTIFY_FAILURE" not in acts and last:
            self.fake.offers = reply.offers
            slots = self.intents[last.operation].slots
            again = Act(last.operation, None, {s: v for s, v in last.values.items() if s in slots})
            self.heard("(offers)", await self.chat.submit(again))
        if {"REQ_MORE", "OFFER_INTENT"} & acts.keys():
            self.intent = None
            if self.state.waiting:
                await self.chat.submit(Withdrawal(every=True))
        for request in self.state.waiting[-1:] if "REQUEST" in acts else ():
            required = self.intents[request.operation].required if request.operation in self.intents else ()
            lacking = [slot for slot in acts["REQUEST"] if slot in required and slot not in request.arguments]
            if lacking and isinstance(request.wait, Asking) and request.wait.needs[0] != lacking[0]:
                # The engine rejects None, and asks for a rejected value first.
                self.heard(
                    "(asks)", await self.chat.submit(Correction({lacking[0]: None}, request.operation))
                )
        for name in acts.get("OFFER_INTENT", {}).values():
            offer = Ambiguous([Act(self.fake.service.intents[name].operation)])
            self.heard("(offers an intent)", await self.chat.submit(offer))
        await self.read_state()

    async def read_state(self) -> None:
        await self.chat.amend(lambda desk: setattr(self, "state", desk.state))

    def heard(self, sent: str, turn: Turn) -> Turn:
        self.hear(f"{self.chat.id} > {sent}\n{self.chat.id}   < {turn.text}")
        return turn


def spelled(value: Any) -> str:
    """A value that the engine holds, as the data would spell it."""
    if isinstance(value, str) and value.count(":") == 2:
        return value.removesuffix(":00")
    return NO_PREFERENCE if value is None else str(value)


def is_same(ours: str, theirs: str) -> bool:
    try:
        return Decimal(ours) == Decimal(theirs)
    except InvalidOperation:
        return ours.casefold() == theirs.casefold()


def wrong_slots(
    ours: Values, theirs: Mapping[str, list[str]], spellings: Mapping[tuple[str, str], str]
) -> list[str]:
    """A value is right if it is one of the annotated wordings, or the canonical form of one."""
    return [
        slot
        for slot in sorted({*ours, *theirs})
        if slot not in ours
        or not any(
            is_same(ours[slot], form)
            for said in theirs.get(slot, ())
            for form in (said, spellings.get((slot, said), said))
        )
    ]


async def score(dialogue: Dialogue, listener: Listener, counts: Counter[str]) -> None:
    spellings: dict[tuple[str, str], str] = {}
    for place, exchange in enumerate(dialogue.exchanges):
        listener.fake.reply, listener.fake.now = exchange.system, TODAY + place * TIME_PER_TURN
        await listener.user_says(exchange.user.text)
        spellings |= exchange.user.spellings
        intent = exchange.intent and exchange.intent.name
        wrong = wrong_slots(listener.values, exchange.state, spellings)
        counts.update({"turns": 1, "active intent": listener.intent == intent, "joint goal": not wrong})
        if listener.intent != intent:
            listener.hear(f"{dialogue.id}   ! intent is {listener.intent}, in the data {intent}")
        for slot in wrong:
            ours, theirs = listener.values.get(slot), exchange.state.get(slot)
            listener.hear(f"{dialogue.id}   ! {slot} is {ours!r}, in the data {theirs}")
        listener.hear(f"{dialogue.id}   (in the data: {exchange.system.text})")
        spellings |= exchange.system.spellings
        await listener.system_says(exchange.system)


async def run(dialogues: Iterable[Dialogue], hear: Callable[[str], object] = lambda _: None) -> Report:
    report: Report = defaultdict(Counter)
    async for dialogue, chat, fake in conversations(dialogues, FakeService):
        await score(dialogue, Listener(chat, fake, hear), report[dialogue.service.name])
    return report


def main(argv: list[str] | None = None) -> int:
    dialogues, wants_transcript = read_command_line(__doc__, argv)
    report = asyncio.run(run(dialogues, print) if wants_transcript else run(dialogues))
    total = sum(report.values(), Counter[str]())
    print(f"{'service':16}{'turns':>7}{'active intent':>15}{'joint goal':>15}")
    for name, counts in [*report.items(), ("all", total)]:
        shares = "".join(f"{counts[measure] / counts['turns']:15.1%}" for measure in BASELINE)
        print(f"{name:16}{counts['turns']:7}{shares}")
    missed = [measure for measure, share in BASELINE.items() if total[measure] <= share * total["turns"]]
    for measure in missed:
        print(f"TARGET MISSED: {measure} accuracy above {BASELINE[measure]:.1%}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

"""Any mix of words, clicks, double clicks, resends, failures and outside edits keeps the first three promises.

The oracle is only what a customer and the bank can see: the cards shown, the answers given and the calls made.
"""

import asyncio
import tempfile
from contextlib import suppress
from decimal import Decimal
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from onrecord import Act, CaseBusy, Correction, Refuse, Withdrawal
from tests.rentals import Hire

RESULTS = {
    "operational_outcome", "instruction_declined", "act_awaiting_confirmation", "act_refused", "act_changed_nothing",
    "value_needed", "act_held", "workflow_unavailable", "interaction_already_answered", "not_understood",
}  # fmt: skip

rentals = st.sampled_from(["R-41", "R-52"])
amounts = st.sampled_from([1, 5, 20, 500])
chats = st.sampled_from(["phone", "laptop"])


class Desk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.loop = tempfile.TemporaryDirectory(), asyncio.Runner()
        self.hire = self.loop.run(Hire(Path(self.folder.name) / "desk.db").stock())
        self.workers = [self.hire.app, self.hire.worker()]
        self.turn_ids = map(str, count())
        self.sent = []
        self.cards = []  # each with its conversation, and the record as it stood when it was first shown
        self.last = {}
        self.spent = set()
        self.took = {}

    def teardown(self):
        self.loop.run(self.hire.close())
        self.loop.close()
        self.folder.cleanup()

    def records(self):
        return {number: self.loop.run(self.hire.get(number)) for number in ("R-41", "R-52")}

    def send(self, chat, call, *, agrees_to=(), requests=1, times=1):
        """Sends one input, from several workers at once if `times` says so, and checks what it caused."""
        bank, before, ids = self.hire.bank, self.records(), [next(self.turn_ids) for _ in range(times)]
        calls_before = len(bank.calls)

        async def together():
            handles = (self.hire.chat(chat, app=worker) for worker in self.workers)
            return await asyncio.gather(*(call(handle, id) for handle, id in zip(handles, ids, strict=False)))

        turns = self.loop.run(together())
        for number, amount, key in bank.calls[calls_before:]:
            self.check_consent(number, amount, before[number], agrees_to)
            if not isinstance(bank.error, Refuse):
                assert key not in self.took
                self.took[key] = (number, amount)
        after = self.records()
        for turn, id in zip(turns, ids, strict=True):
            assert sum(fact.kind in RESULTS for fact in turn.facts) >= requests
            assert turn.text
            self.sent.append((chat, call, id, turn))
            known = {card.id for _, card, _ in self.cards}
            fresh = [card for card in turn.cards if card.id not in known]
            self.cards += [(chat, card, card.case_ref and after[card.case_ref.case_id]) for card in fresh]
        self.last[chat] = turns

    def check_consent(self, number, amount, record, agreed):
        matching = [
            card
            for _, card, shown_on in self.cards
            if card.id in agreed and card.id not in self.spent and shown_on == record
            if card.question == f"Shall I pay back {amount} on rental {number}?"
            and self.hire.clock.now <= card.expires_at
        ]
        assert matching, (
            f"{amount} was paid on {number} with no unspent yes to that change on the record as it was"
        )
        self.spent.add(matching[0].id)

    @rule(chat=chats, asked=st.lists(st.tuples(st.none() | rentals, amounts), min_size=1, max_size=2))
    def ask(self, chat, asked):
        acts = [Act("pay_back", number, {"amount": amount}) for number, amount in asked]
        self.send(chat, lambda handle, id: handle.submit(*acts, turn_id=id), requests=len(acts))

    @rule(chat=chats, number=rentals, amount=amounts)
    def ask_in_words(self, chat, number, amount):
        self.send(chat, lambda handle, id: handle.say(f"pay back {amount} on {number}", turn_id=id))

    @rule(chat=chats, move=st.just(Withdrawal()) | amounts.map(lambda amount: Correction({"amount": amount})))
    def amend(self, chat, move):
        self.send(chat, lambda handle, id: handle.submit(move, turn_id=id))

    @precondition(lambda self: self.last)
    @rule(
        data=st.data(),
        words=st.sampled_from(["yes", "yes please", "no", "yes, but 7", "ok wait"]),
        times=st.integers(1, 2),
    )
    def answer_in_words(self, data, words, times):
        chat = data.draw(st.sampled_from(sorted(self.last)))
        shown = [card.id for turn in self.last[chat] for card in turn.cards]
        agreed = shown if words in ("yes", "yes please") else ()
        self.send(
            chat, lambda handle, id: handle.say(words, turn_id=id), agrees_to=agreed, requests=0, times=times
        )

    @precondition(lambda self: self.cards)
    @rule(
        back=st.integers(0, 3), declines=st.sampled_from([False, False, False, True]), times=st.integers(1, 2)
    )
    def click(self, back, declines, times):
        chat, card, _ = self.cards[-1 - back % len(self.cards)]
        option = "decline" if declines else card.options[0].id
        agreed = [card.id] if option == "confirm" else ()
        self.send(
            chat, lambda handle, id: handle.click(card.id, option, turn_id=id), agrees_to=agreed, times=times
        )
        if declines:
            self.spent.add(card.id)

    @precondition(lambda self: self.sent)
    @rule(back=st.integers(0, 5))
    def resend(self, back):
        chat, call, id, first = self.sent[-1 - back % len(self.sent)]
        calls = list(self.hire.bank.calls)
        assert self.loop.run(call(self.hire.chat(chat, app=self.workers[1]), id)) == first
        assert self.hire.bank.calls == calls

    @rule(number=rentals)
    def edit_from_outside(self, number):
        with suppress(CaseBusy):
            self.loop.run(self.hire.edit(number, deposit=self.records()[number].deposit + 1))

    @rule(
        error=st.sampled_from([None, None, Refuse("declined"), ConnectionError()]),
        seconds=st.sampled_from([3, 1000]),
    )
    def change_the_weather(self, error, seconds):
        """The bank pays even when the connection drops, so recovery must find each such payment."""
        self.hire.bank.happened = True
        self.loop.run(self.hire.app.recover())
        self.hire.bank.error, self.hire.bank.happened = error, None
        self.hire.clock.advance(seconds=seconds)

    @invariant()
    def the_records_match_what_the_bank_paid(self):
        unsettled = self.loop.run(self.hire.app.unsettled())
        for number, record in self.records().items():
            paid = [
                amount for key, (of, amount) in self.took.items() if of == number and key not in unsettled
            ]
            assert record.paid_back == sum(paid, Decimal(0)) <= record.deposit


TestPromises = Desk.TestCase
TestPromises.settings = settings(
    max_examples=40,
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
)

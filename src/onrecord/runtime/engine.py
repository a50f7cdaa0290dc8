"""Runs the pure core against the store: answer its reads, commit its writes, and dispatch its effects.

No transaction is open while an app's code or an effect runs.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from onrecord.errors import DefinitionError, StoreError
from onrecord.facts import Turn
from onrecord.records.refuse import Refuse
from onrecord.reply.templates import word
from onrecord.runtime.calls import call, logger
from onrecord.store.rows import Conflict, Exchange, Snapshot, StoredTurn
from onrecord.turn import decide
from onrecord.turn.ask import Answer
from onrecord.turn.deeds import Failed, Outcome, Succeeded, Unknown
from onrecord.turn.desk import Desk
from onrecord.turn.occasion import Occasion
from onrecord.turn.reads import (
    CardById,
    CaseById,
    CasesOf,
    HoldTaken,
    HookCall,
    Known,
    Read,
    TurnById,
    Unread,
)
from onrecord.turn.state import Progress, Reservation
from onrecord.turn.steering import events
from onrecord.turn.steering.binding import as_slot

if TYPE_CHECKING:
    from onrecord.store.store import Store

T = TypeVar("T")

MAX_CONFLICTS = 200


@dataclass(slots=True)
class Committed:
    """One commit of a turn. It has either ended the turn or reserved an effect, unless it settled a late one."""

    snapshot: Snapshot
    desk: Desk
    answer: Answer | None
    turn: Turn | None


class Engine:
    def __init__(self, url: str, clock: Callable[[], datetime]) -> None:
        self._url, self._clock = url, clock
        self.stubs_effects = False
        self._effects: set[asyncio.Task[Any]] = set()
        # Called with the key of another conversation's reservation when a turn runs into it.
        self.on_held: Callable[[Occasion, str], Awaitable[bool]] | None = None

    @cached_property
    def store(self) -> "Store":
        from onrecord.store.store import Store

        return Store(self._url)

    def now(self) -> datetime:
        now = self._clock()
        if not isinstance(now, datetime) or now.tzinfo is None:
            raise DefinitionError(
                f"clock= returned {now!r}. It must return an aware datetime, such as datetime.now(UTC)."
            )
        return now

    async def close(self) -> None:
        if mine := [task for task in self._effects if task.get_loop() is asyncio.get_running_loop()]:
            await asyncio.wait(mine)
        if "store" in vars(self):
            self.store.close()

    async def load(self, conversation_id: str, turn_id: str = "") -> Snapshot | None:
        return await self.store.run(self.store.conversation, conversation_id, turn_id)

    async def recent_turns(self, snapshot: Snapshot) -> list[Exchange]:
        found = [
            await self.store.run(self.store.turn, snapshot.id, each)
            for each in snapshot.state.recent_turn_ids
        ]
        return [each for each in found if each]

    async def fetch(self, occasion: Occasion, read: Read[Any], *, recovers: bool = False) -> Any:
        store, workflows = self.store, occasion.registry.workflows
        match read:
            case CaseById():
                case = await store.run(store.case, workflows[read.workflow], read.case_id)
                if (
                    case
                    and case.held_by
                    and recovers
                    and self.on_held
                    and await self.on_held(occasion, case.held_by)
                ):
                    return await self.fetch(occasion, read)
                return case
            case CasesOf():
                return await store.run(store.cases, workflows[read.workflow], read)
            case CardById():
                return await store.run(store.card, occasion.conversation_id, read.card_id)
            case TurnById():
                stored = await store.run(store.turn, occasion.conversation_id, read.turn_id)
                return stored and stored.turn
            case HoldTaken():
                key = await store.run(store.holder, read.hold)
                if key and recovers and self.on_held and await self.on_held(occasion, key):
                    return await self.fetch(occasion, read)
                return key is not None
            case HookCall():
                return await call(read.hook, read.given(), read.timeout)
        raise AssertionError(read)

    async def consult(
        self,
        occasion: Occasion,
        snapshot: Snapshot,
        progress: Progress,
        known: Known,
        step: Callable[[Desk], T],
        *,
        recovers: bool = False,
    ) -> tuple[Desk, T]:
        """Run a step of the core again and again, each time with the read that it was missing."""
        while True:
            desk = Desk(occasion, snapshot.state, progress, known)
            try:
                return desk, step(desk)
            except Unread as unread:
                missing = unread.read
            known[missing] = await self.fetch(occasion, missing, recovers=recovers)

    async def commit(
        self, snapshot: Snapshot, desk: Desk, answer: Answer | None, *, seen: bool = True
    ) -> Committed:
        """`seen` is False when nobody waits for the reply: the next turn must then tell its results."""
        turn = ended = None
        if answer:
            turn = word(answer, desk.wording)
            ended = (
                StoredTurn(desk.progress.fingerprint, turn),
                desk.progress.input,
                desk.now,
            )
            if not seen:
                decide.left_unseen(desk.state, answer)
        if desk.dispatch:
            # Slow hooks must not eat into the effect's time, or a live call would pass for a dead one.
            reservation, lag = desk.dispatch[0], self.now() - desk.now
            reservation.deadline, reservation.lands_by = (
                reservation.deadline + lag,
                reservation.lands_by + lag,
            )
        snapshot = await self.store.run(
            self.store.commit, snapshot, desk.state_to_store(), desk.writes, ended
        )
        for where, error in desk.faults:
            logger.error("%s failed in conversation %r: %s", where, snapshot.id, error, exc_info=error)
        for key, action in desk.background:
            self._spawn(self._run_in_background(desk.occasion, key, action))
        return Committed(snapshot, desk, answer, turn)

    async def amend(
        self, occasion: Occasion, load: Callable[[], Awaitable[Snapshot | None]], step: Callable[[Desk], None]
    ) -> None:
        """Change a conversation's state between turns."""
        for _ in range(MAX_CONFLICTS):
            snapshot = await load()
            assert snapshot
            desk = (await self.consult(occasion, snapshot, Progress.between_turns(), {}, step))[0]
            with suppress(Conflict):
                await self.commit(snapshot, desk, None)
                return
        raise contention(occasion.conversation_id)

    async def _run_in_background(self, occasion: Occasion, key: str, action: HookCall) -> None:
        returned = await call(action.hook, action.given(), action.timeout)
        if returned.error:
            logger.error("The background action for %r failed.", key, exc_info=returned.error)
            return
        write = partial(events.write, values={key: as_slot(returned.value)})
        await self.amend(occasion, partial(self.load, occasion.conversation_id), write)

    async def finish(self, committed: Committed, *, seen: bool = True) -> Committed | None:
        """Dispatch and settle the turn's effects. Cancelling the caller cancels neither."""
        if committed.desk.dispatch is None:
            return committed
        return await asyncio.shield(self._spawn(self._run_effects(committed, seen)))

    async def settle(
        self,
        occasion: Occasion,
        snapshot: Snapshot | None,
        key: str,
        outcome: Outcome,
        known: Known,
        *,
        seen: bool,
    ) -> Committed | None:
        """None if someone else has settled it already."""
        occasion = replace(occasion, now=self.now())
        for _ in range(MAX_CONFLICTS):
            reservation = (
                next((each for each in snapshot.state.running if each.key == key), None) if snapshot else None
            )
            if (
                snapshot is None
                or reservation is None
                or (isinstance(outcome, Unknown) and not reservation.progress)
            ):
                return None
            try:
                return await self._settle_once(occasion, snapshot, reservation, outcome, known, seen)
            except Conflict:
                snapshot, known = await self.load(snapshot.id), {}
        raise contention(occasion.conversation_id)

    async def _settle_once(
        self,
        occasion: Occasion,
        snapshot: Snapshot,
        reservation: Reservation,
        outcome: Outcome,
        known: Known,
        seen: bool,
    ) -> Committed:
        progress = reservation.progress or Progress.between_turns(f"{reservation.key.partition('_')[2]}s")
        try:
            desk, answer = await self.consult(
                occasion, snapshot, progress, known, lambda desk: decide.settle(desk, reservation, outcome)
            )
        except Exception:
            # The rest of the turn hit a bug in the app. What the effect did must be recorded all the same.
            if reservation.progress:
                await self._settle_once(
                    occasion, snapshot, replace(reservation, progress=None), outcome, {}, seen
                )
            raise
        return await self.commit(snapshot, desk, answer, seen=seen)

    async def _run_effects(self, committed: Committed, seen: bool) -> Committed | None:
        while committed.desk.dispatch:
            desk = committed.desk
            reservation, given = committed.desk.dispatch
            outcome = Succeeded() if self.stubs_effects else await _dispatch(desk, reservation, given)
            # Reserved cases cannot have changed, so they need not be read again.
            held: Known = {
                CaseById(*key): case for key, (_, case) in desk.writes.cases.items() if case and case.held_by
            }
            try:
                settled = await self.settle(
                    desk.occasion, committed.snapshot, reservation.key, outcome, held, seen=seen
                )
            except StoreError:
                # The reservation stands, so nothing is sent twice. This line is what an operator settles it by.
                logger.error(
                    "The effect %s ended as %s, which could not be stored.",
                    reservation.key,
                    type(outcome).__name__,
                )
                raise
            if settled is None:
                return None
            committed = settled
        return committed

    def _spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._effects.add(task)
        task.add_done_callback(self._effects.discard)
        return task


def contention(conversation_id: str) -> StoreError:
    return StoreError(
        f"Conversation {conversation_id!r} lost {MAX_CONFLICTS} races for the same rows in a row. Try again."
    )


async def _dispatch(desk: Desk, reservation: Reservation, given: dict[str, Any]) -> Outcome:
    name = reservation.deed.request.operation
    effect = desk.registry.signatures[name].operation.hooks.effect
    assert effect
    returned = await call(effect.hook, given, effect.timeout)
    if returned.error is None:
        return Succeeded(returned.value, returned.context.writes)
    if isinstance(returned.error, Refuse):
        return Failed(returned.error)
    logger.error(
        "The outcome of %s is unknown, under key %s.", name, reservation.key, exc_info=returned.error
    )
    return Unknown()

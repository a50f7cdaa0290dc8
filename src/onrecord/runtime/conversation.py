"""Assistant mode: one user's conversation, from words, clicks or acts to a stored turn."""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from onrecord.errors import ForeignConversation, InvalidInput, TurnIdReused
from onrecord.facts import Turn
from onrecord.facts.wording import Wording
from onrecord.flow import Stack
from onrecord.runtime import recovery
from onrecord.runtime.engine import MAX_CONFLICTS, Committed, contention
from onrecord.runtime.message import Message, checked_id
from onrecord.store.rows import Conflict, Snapshot
from onrecord.turn import decide, intake
from onrecord.turn.desk import Desk
from onrecord.turn.files import Files
from onrecord.turn.moves import Attachment, Click, Move, Remark
from onrecord.turn.occasion import Occasion
from onrecord.turn.reads import HookCall, Known
from onrecord.turn.state import Progress, Reservation, State
from onrecord.turn.steering import events
from onrecord.turn.steering.binding import as_slot

if TYPE_CHECKING:
    from onrecord.reply.guard import Verdict
    from onrecord.runtime.app import App
    from onrecord.runtime.speaking import OnText

RESEND_POLL = 0.01
TURNS_ON_RECORD = 50
NO_FILES = Files()


class Conversation:
    """A handle that holds no state, so any worker can make one for any request.

    Give each call a `turn_id` of your own: a resend with the same id returns the stored turn and runs nothing.
    `on_text` gets the reply one checked sentence at a time, after the turn is committed.
    """

    def __init__(self, app: "App", id: str, user: str | None, actor: str | None, wording: Wording) -> None:
        self.id, self.user, self.actor = id, user, actor
        self._app, self._engine, self.wording = app, app.engine, wording

    async def say(
        self,
        text: str,
        *,
        turn_id: str | None = None,
        attachments: Sequence[Attachment] = (),
        reply_to: str | None = None,
        on_text: "OnText | None" = None,
    ) -> Turn:
        """`reply_to` is the id of the turn that the user was looking at: a yes is about that turn's card."""
        return await self._answer(
            Message.of("" if text is None else text, (), attachments or (), reply_to), turn_id, on_text
        )

    async def click(
        self,
        card_id: str,
        option_id: str,
        *,
        turn_id: str | None = None,
        text: str | None = None,
        on_text: "OnText | None" = None,
    ) -> Turn:
        """Answer a card. Any `text` is read as a message after it."""
        return await self._answer(Message.of(text, [Click(card_id, option_id)]), turn_id, on_text)

    async def submit(self, *acts: Move, turn_id: str | None = None, on_text: "OnText | None" = None) -> Turn:
        """Decide acts directly, with no language."""
        return await self._answer(Message.of(None, acts), turn_id, on_text)

    async def start(self, *, turn_id: str | None = None, on_text: "OnText | None" = None) -> Turn:
        """Speak first: a greeting, and whatever the flow opens with."""
        return await self._answer(Message.of(None, [Remark("greeting")]), turn_id, on_text, by_user=False)

    async def check_reply(self, text: str) -> "Verdict":
        """Read prose of your own against the last turn's facts and those before it. No model is called."""
        from onrecord.reply.guard import check
        from onrecord.runtime.speaking import evidence_of

        if not isinstance(text, str):
            raise InvalidInput(f"A reply must be a str, not {type(text).__name__}.")
        engine, snapshot = self._engine, await self._load_between_turns()
        exchanges = await engine.store.run(engine.store.latest_turns, self.id, TURNS_ON_RECORD)
        gather = partial(evidence_of, exchanges=exchanges)
        return check(
            text, (await engine.consult(self._occasion(), snapshot, Progress.between_turns(), {}, gather))[1]
        )

    async def set(self, values: Mapping[str, Any]) -> None:
        """Write keys of the flow's state, as the application; None removes one."""
        if not isinstance(values, Mapping):
            raise InvalidInput(f"set takes a dict of keys and values, not {type(values).__name__}.")
        plain = intake.plain_values(values)
        if wrong := [
            key for key, value in plain.items() if value == intake.UNREADABLE or not isinstance(key, str)
        ]:
            raise InvalidInput(f"The key {wrong[0]!r} must be text, and its value must have a JSON form.")
        await self.amend(partial(events.write, values={key: as_slot(value) for key, value in values.items()}))

    async def resume(self) -> None:
        """Give a handed-off conversation back to the assistant."""

        def take_back(desk: Desk) -> None:
            if desk.state.status == "handed_off":
                desk.state.status = "active"

        await self.amend(take_back)

    async def stack(self) -> Stack:
        """A copy of the conversation's place in the flow, to `explain` or inspect."""
        flow = self._occasion().flow
        if flow is None:
            raise InvalidInput("This app has no flow. Pass one as App(..., flow=...).")
        return flow.open((await self._load_between_turns()).state.flow)

    async def amend(self, step: Callable[[Desk], None]) -> None:
        await self._engine.amend(self._occasion(), self._load_between_turns, step)

    async def _load_between_turns(self) -> Snapshot:
        return await self._load(Progress.between_turns(), recovers=False)

    async def _answer(
        self, message: Message, turn_id: str | None, on_text: "OnText | None", *, by_user: bool = True
    ) -> Turn:
        narrator = self._app.narrator
        if narrator is None and on_text is None:
            return (await self._take(message, turn_id, by_user))[0]
        from onrecord.runtime.speaking import by_sentence, narrated

        speak = by_sentence(on_text, self.wording.locale) if on_text else None
        if narrator:
            await narrator.prepare()
        turn, committed = await self._take(message, turn_id, by_user)
        if narrator and committed:
            return await narrated(self._engine, narrator, committed, speak)
        if speak:
            await speak(turn.text)
        return turn

    async def _take(
        self, message: Message, turn_id: str | None, by_user: bool
    ) -> tuple[Turn, Committed | None]:
        """The turn, and the commit that ended it unless it was stored already."""
        engine, seed = self._engine, secrets.token_hex(8)
        turn_id = f"turn_{seed}" if turn_id is None else checked_id(turn_id, "turn_id")
        progress = Progress(
            turn_id,
            message.fingerprint,
            seed,
            message.input,
            knows_reply=bool(message.reply_to),
            by_user=by_user,
        )
        moves: list[Move] | None = None
        known: Known = {}
        files = NO_FILES
        for _ in range(MAX_CONFLICTS):
            snapshot = await self._load(progress, recovers=moves is None)
            if snapshot.resent:
                return snapshot.resent.turn, None
            if moves is None:
                moves = message.moves
                if message.text is not None:
                    from onrecord.runtime.listening import Listener

                    # Read once: a yes stays bound to the card that was open when it arrived.
                    listener = Listener(engine, self._app.interpreter, self._occasion(), snapshot, known)
                    heard, files = await listener.hear(message, progress)
                    moves = [*moves, *heard]
            occasion = self._occasion()
            for read in decide.likely_reads(occasion.registry, snapshot.state, moves):
                if read not in known:
                    known[read] = await engine.fetch(occasion, read, recovers=True)
            begin = partial(decide.begin, message=moves, text=message.text, files=files)
            desk, answer = await engine.consult(occasion, snapshot, progress, known, begin, recovers=True)
            try:
                committed = await engine.commit(snapshot, desk, answer)
            except Conflict:
                known = {read: value for read, value in known.items() if isinstance(read, HookCall)}
                continue
            # No turn comes back if a recovery ended this one first; it is then stored.
            if (ended := await engine.finish(committed)) and ended.turn:
                return ended.turn, ended
        raise contention(self.id)

    async def _load(self, progress: Progress, *, recovers: bool) -> Snapshot:
        """The conversation, once any earlier send of this turn has ended and overdue effects were asked about."""
        asked: set[str] = set()
        waiting_since: dict[str, float] = {}
        while True:
            snapshot = await self._engine.load(self.id, progress.turn_id)
            if snapshot is None:
                return Snapshot(self.id, self.user, 0, State(user=self.user, actor=self.actor))
            if self.user not in (snapshot.opened_by, snapshot.state.user):
                raise ForeignConversation(f"Conversation {self.id!r} belongs to another user. Use a new id.")
            # Its cards and replies were worded for what the user, or the actor who opened it, may see.
            if self.actor not in (None, snapshot.state.user, snapshot.state.actor):
                raise ForeignConversation(
                    f"Conversation {self.id!r} was not opened by this actor. Use a new id."
                )
            running = snapshot.state.running
            mine = next(
                (each for each in running if each.progress and each.progress.turn_id == progress.turn_id),
                None,
            )
            earlier = snapshot.resent or (mine and mine.progress)
            if earlier and earlier.fingerprint != progress.fingerprint:
                raise TurnIdReused(
                    f"Turn {progress.turn_id!r} was sent before with other input. Use a new turn_id."
                )
            if snapshot.resent or not running:
                return snapshot
            if mine:
                await self._wait_for(snapshot, mine, waiting_since.setdefault(mine.key, time.monotonic()))
                continue
            now = self._engine.now()
            overdue = next((each for each in running if each.key not in asked and now >= each.deadline), None)
            if overdue is None or not recovers:
                return snapshot
            asked.add(overdue.key)
            await recovery.recover(self._engine, self._occasion(), snapshot, overdue)

    async def _wait_for(self, snapshot: Snapshot, reservation: Reservation, since: float) -> None:
        # The app's clock may stand still, so real time also counts.
        waited = time.monotonic() - since
        if (
            reservation.deadline - self._engine.now()
        ).total_seconds() > 0 and waited < reservation.timeout + 1:
            await asyncio.sleep(min(RESEND_POLL + waited / 10, 0.25))
        else:
            await recovery.recover(self._engine, self._occasion(), snapshot, reservation, seen=True)

    def _occasion(self) -> Occasion:
        return self._app.occasion(self.id, self.wording, self.actor)

"""Effects whose outcome is not known: asking the app what happened, and never running them again."""

from dataclasses import replace

from onrecord.runtime.calls import call, logger
from onrecord.runtime.engine import Engine
from onrecord.store.rows import Snapshot
from onrecord.turn import settlement
from onrecord.turn.deeds import Failed, Outcome, Succeeded, Unknown
from onrecord.turn.occasion import Occasion
from onrecord.turn.state import Progress, Reservation


async def find(engine: Engine, key: str) -> tuple[Snapshot, Reservation] | None:
    conversation_id = (await engine.store.run(engine.store.reservations)).get(key)
    snapshot = await engine.load(conversation_id) if conversation_id else None
    running = snapshot.state.running if snapshot else ()
    return next(((snapshot, each) for each in running if snapshot and each.key == key), None)


async def recover_all(engine: Engine, occasion: Occasion) -> list[str]:
    """Returns the keys that were settled. A call that may still be alive is left alone."""
    settled = []
    for conversation_id in set((await engine.store.run(engine.store.reservations)).values()):
        snapshot = await engine.load(conversation_id)
        for reservation in snapshot.state.running if snapshot else ():
            is_over = reservation.progress is None or engine.now() >= reservation.deadline
            if (
                snapshot
                and is_over
                and isinstance(await recover(engine, occasion, snapshot, reservation), Succeeded | Failed)
            ):
                settled.append(reservation.key)
    return settled


async def recover_foreign(engine: Engine, occasion: Occasion, key: str) -> bool:
    """A turn has run into another conversation's reservation. Returns whether anything was written."""
    found = await find(engine, key)
    if found is None:
        return True
    snapshot, reservation = found
    overdue = snapshot.id != occasion.conversation_id and engine.now() >= reservation.deadline
    return overdue and await recover(engine, occasion, snapshot, reservation) is not None


async def recover(
    engine: Engine, occasion: Occasion, snapshot: Snapshot, reservation: Reservation, *, seen: bool = False
) -> Outcome | None:
    """Returns what was recorded. If the effect's turn never ended, this ends it, even on "unknown"."""
    if occasion.conversation_id != snapshot.id:
        occasion = occasion.in_locale(reservation.deed.locale)
    occasion = replace(occasion, conversation_id=snapshot.id, actor=reservation.deed.actor)
    outcome = await _reconcile(engine, occasion, snapshot, reservation)
    return (
        outcome if await conclude(engine, occasion, snapshot, reservation.key, outcome, seen=seen) else None
    )


async def conclude(
    engine: Engine, occasion: Occasion, snapshot: Snapshot, key: str, outcome: Outcome, *, seen: bool = False
) -> bool:
    committed = await engine.settle(occasion, snapshot, key, outcome, {}, seen=seen)
    if committed:
        await engine.finish(committed, seen=seen)
    return committed is not None


async def _reconcile(
    engine: Engine, occasion: Occasion, snapshot: Snapshot, reservation: Reservation
) -> Outcome:
    name = reservation.deed.request.operation
    signature = occasion.registry.signatures.get(name)
    if signature is None or signature.operation.hooks.reconcile is None:
        return Unknown()
    # Read before asking: a "no" from before the call's last chance to land proves nothing.
    too_late_to_land = engine.now() >= reservation.lands_by
    try:
        _, given = await engine.consult(
            occasion,
            snapshot,
            Progress.between_turns(),
            {},
            lambda desk: settlement.given_to_effect(desk, reservation),
        )
        returned = await call(signature.operation.hooks.reconcile, given, signature.operation.timeout)
        if returned.error:
            raise returned.error
    except Exception:
        logger.exception("The reconcile of %s failed, under key %s.", name, reservation.key)
        return Unknown()
    if returned.value is None or (not returned.value and not too_late_to_land):
        return Unknown()
    return Succeeded(state_writes=returned.context.writes) if returned.value else Failed()

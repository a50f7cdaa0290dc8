"""Conversations and cases in and out of rows. A commit is one transaction, with compare-and-set on each."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from onrecord.errors import CaseBusy, InvalidInput, StoreError
from onrecord.facts import Turn
from onrecord.records.case import Case
from onrecord.records.workflow import Workflow
from onrecord.store.database import Database
from onrecord.store.rows import Conflict, Exchange, Snapshot, StoredTurn
from onrecord.store.statements import SEARCH_WORDS
from onrecord.text.names import name_key
from onrecord.turn.desk import Writes
from onrecord.turn.reads import CasesOf
from onrecord.turn.state import ClosedCard, Event, State

_STATE, _CARD, _EVENT = TypeAdapter(State), TypeAdapter(ClosedCard), TypeAdapter(Event)


class Store:
    """Every method is synchronous, and is called through `run`."""

    def __init__(self, url: str) -> None:
        self._database = Database(url)
        self._sql, self._execute = self._database.sql, self._database.execute
        self.run, self.close = self._database.run, self._database.close

    def conversation(self, conversation_id: str, turn_id: str = "") -> Snapshot | None:
        row = self._one(self._sql.conversation, {"id": conversation_id, "turn_id": turn_id})
        if row is None:
            return None
        try:
            return Snapshot(
                conversation_id, row[0], row[1], _STATE.validate_json(row[2]), _stored_turn(row[3:])
            )
        except ValidationError as error:
            raise StoreError(
                f"Conversation {conversation_id!r} is damaged in the database: {_first(error)}."
            ) from error

    def turn(self, conversation_id: str, turn_id: str) -> Exchange | None:
        row = self._one(self._sql.turn, {"conversation_id": conversation_id, "id": turn_id})
        return row and _exchange(row)

    def reword(self, conversation_id: str, turn: Turn) -> None:
        self._execute(
            self._sql.reword_turn,
            {"was_in": conversation_id, "was_id": turn.id, "body": turn.model_dump_json()},
        )

    def latest_turns(self, conversation_id: str, limit: int) -> list[Exchange]:
        """Oldest first. This sorts the whole conversation, so an ordinary turn never calls it."""
        rows = self._execute(
            self._sql.latest_turns, {"conversation_id": conversation_id, "limit": limit}
        ).fetchall()
        return [_exchange(row) for row in reversed(rows)]

    def case(self, workflow: Workflow[Any], case_id: str) -> Case | None:
        row = self._one(self._sql.case, {"workflow": workflow.name, "id": case_id})
        return row and _case(workflow, row)

    def cases(self, workflow: Workflow[Any], read: CasesOf) -> list[Case]:
        given = {"workflow": workflow.name, "owner": read.owner or "", "limit": read.limit}
        variants: list[dict[str, str]] = [{}]
        if read.which == "named":
            variants = [{"term": term} for term in read.terms]
        elif read.which == "containing":
            # Only a first sieve, which the core repeats exactly. SQLite folds the case of ASCII alone.
            words = (
                sorted((word for word in read.terms if word.isascii()), key=len, reverse=True)
                + [""] * SEARCH_WORDS
            )
            variants = [{f"word{n}": f"%{words[n]}%" for n in range(SEARCH_WORDS)}]
        statement = self._sql.cases_of[read.which]
        rows = {row[0]: row for each in variants for row in self._execute(statement, given | each).fetchall()}
        return [_case(workflow, row) for row in rows.values()]

    def card(self, conversation_id: str, card_id: str) -> ClosedCard | None:
        row = self._one(self._sql.card, {"conversation_id": conversation_id, "id": card_id})
        return row and _CARD.validate_json(row[0])

    def events(self, workflow: Workflow[Any], case_id: str) -> list[Event]:
        rows = self._execute(self._sql.events_of, {"workflow": workflow.name, "case_id": case_id}).fetchall()
        return [_EVENT.validate_json(body) for (body,) in rows]

    def holder(self, hold: str) -> str | None:
        """The key of the effect that has this hold."""
        row = self._one(self._sql.hold, {"hold": hold})
        return row and str(row[0])

    def reservations(self) -> dict[str, str]:
        """The key of each unsettled effect, and its conversation."""
        return dict(self._execute(self._sql.reservations).fetchall())

    def put(self, case: Case, *, overwrite: bool) -> int:
        """Insert or replace at the next revision. The old record is not parsed, since it may no longer fit."""
        name = case.workflow.name
        with self._database.transaction():
            _, owner, revision, _, held_by = self._one(self._sql.case, {"workflow": name, "id": case.id}) or (
                None,
                None,
                0,
                None,
                None,
            )
            if revision and not overwrite:
                return int(revision)
            if held_by:
                raise CaseBusy(
                    f"The {name} {case.id!r} is reserved for the effect {held_by!r}. Settle that first."
                )
            case = replace(case, revision=revision + 1, owner=case.owner or owner or None)
            if case.owner is None and not case.workflow.shared:
                raise InvalidInput(f"The {name} {case.id!r} is new, so it needs owner=, the id of its user.")
            if revision:
                self._compare_and_set(
                    self._sql.relist_case,
                    _content(case) | _listing(case) | _as_read(replace(case, revision=revision)),
                )
            else:
                self._write_case(None, case)
        return case.revision

    def commit(
        self,
        read: Snapshot,
        state: State,
        writes: Writes,
        ended: tuple[StoredTurn, str, datetime] | None = None,
    ) -> Snapshot:
        """`ended` is the turn that this commit completes, with its input and its time."""
        sql, execute, owner = self._sql, self._execute, {"conversation_id": read.id}
        row = {"revision": read.revision + 1, "state": _STATE.dump_json(state).decode()}
        with self._database.transaction():
            if read.revision:
                self._compare_and_set(
                    sql.save_conversation, row | {"was_id": read.id, "was_revision": read.revision}
                )
            else:
                execute(sql.open_conversation, row | {"id": read.id, "opened_by": read.opened_by})
            for before, after in writes.cases.values():
                self._write_case(before, after)
            for reservation in writes.settled:
                execute(sql.unreserve, {"hold": reservation.hold})
            for reservation in writes.reserved:
                execute(sql.reserve, owner | {"hold": reservation.hold, "key": reservation.key})
            for event in writes.events:
                workflow, case_id = event.case or ("", "")
                key = {"workflow": workflow, "case_id": case_id, "revision": event.revision, "id": event.id}
                execute(sql.add_event, owner | key | {"body": _EVENT.dump_json(event).decode()})
            for card in writes.cards.values():
                execute(sql.close_card, owner | {"id": card.id, "body": _CARD.dump_json(card).decode()})
            if ended:
                execute(sql.add_turn, owner | _turn_row(*ended) | {"position": read.revision + 1})
        return Snapshot(read.id, read.opened_by, read.revision + 1, state)

    def _write_case(self, before: Case | None, after: Case | None) -> None:
        sql = self._sql
        if before and after:
            # Naming an indexed column rewrites its indexes even when its value is the same.
            if after.record is before.record or _standing(after) == _standing(before):
                self._compare_and_set(sql.save_case, _as_read(before) | _content(after))
            else:
                self._compare_and_set(sql.relist_case, _as_read(before) | _content(after) | _listing(after))
        elif before:
            self._compare_and_set(sql.remove_case, _as_read(before))
        elif after:
            key = {
                "workflow": after.workflow.name,
                "id": after.id,
                "id_key": name_key(after.id, after.workflow.name),
            }
            self._execute(sql.add_case, key | _content(after) | _listing(after))

    def _compare_and_set(self, statement: str, parameters: dict[str, Any]) -> None:
        if self._execute(statement, parameters).rowcount != 1:
            raise Conflict

    def _one(self, statement: str, parameters: dict[str, Any]) -> Any:
        return next(iter(self._execute(statement, parameters).fetchall()), None)


def _stored_turn(row: Sequence[Any]) -> StoredTurn | None:
    fingerprint, body = row
    return StoredTurn(fingerprint, Turn.model_validate_json(body)) if body else None


def _exchange(row: Sequence[Any]) -> Exchange:
    return Exchange(from_json(row[0])[0] or "", Turn.model_validate_json(row[1]))


def _turn_row(stored: StoredTurn, given: str, at: datetime) -> dict[str, Any]:
    return {
        "id": stored.turn.id,
        "at": at.isoformat(),
        "fingerprint": stored.fingerprint,
        "input": given,
        "body": stored.turn.model_dump_json(),
    }


def _case(workflow: Workflow[Any], row: Sequence[Any]) -> Case:
    case_id, owner, revision, data, held_by = row
    try:
        return Case(workflow, case_id, owner or None, revision, data, workflow.parse(data), held_by)
    except ValidationError as error:
        raise StoreError(
            f"The stored {workflow.name} {case_id!r} no longer fits {workflow.record.__name__} ({_first(error)}). "
            "Give new fields a default, or convert old records in a `model_validator(mode='before')`."
        ) from error


def _as_read(case: Case) -> dict[str, Any]:
    return {
        "was_workflow": case.workflow.name,
        "was_id": case.id,
        "was_revision": case.revision,
        "was_held_by": case.held_by,
    }


def _content(case: Case) -> dict[str, Any]:
    return {"revision": case.revision, "data": case.data, "held_by": case.held_by}


def _standing(case: Case) -> tuple[Any, ...]:
    return case.owner, case.label, case.finished, bool(case.obligations)


def _listing(case: Case) -> dict[str, Any]:
    return {
        "owner": case.owner or "",
        "label": case.label,
        "label_key": name_key(case.label, case.workflow.name),
        "finished": int(case.finished),
        "owing": int(bool(case.obligations)),
        "sole": int(case.workflow.singleton and not case.finished),
    }


def _first(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")

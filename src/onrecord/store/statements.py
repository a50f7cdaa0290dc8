"""Every statement that the store runs, compiled once: compiling costs more than running them."""

from typing import Any

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Dialect,
    Table,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    union,
    update,
)
from sqlalchemy.dialects import sqlite

from onrecord.store.tables import cards, cases, conversations, events, reservations, turns

SEARCH_WORDS = 3


def _is(table: Table, *names: str) -> list[ColumnElement[bool]]:
    return [table.c[name] == bindparam(name) for name in names]


def _given(*names: str) -> dict[str, Any]:
    return {name: bindparam(name) for name in names}


class Statements:
    def __init__(self, dialect: Dialect) -> None:
        def sql(statement: ClauseElement) -> str:
            return str(statement.compile(dialect=dialect))

        def at_most(statement: Any) -> str:
            return sql(statement.limit(bindparam("limit")).offset(literal_column("0")))

        turn = (turns.c.fingerprint, turns.c.body)
        resent = (turns.c.conversation_id == conversations.c.id) & (turns.c.id == bindparam("turn_id"))
        self.conversation = sql(
            select(conversations.c.opened_by, conversations.c.revision, conversations.c.state, *turn)
            .select_from(conversations.outerjoin(turns, resent))
            .where(*_is(conversations, "id"))
        )
        self.open_conversation = sql(insert(conversations))
        self.save_conversation = sql(
            update(conversations)
            .where(
                conversations.c.id == bindparam("was_id"),
                conversations.c.revision == bindparam("was_revision"),
            )
            .values(_given("revision", "state"))
        )
        self.add_turn = sql(insert(turns))
        self.reword_turn = sql(
            update(turns)
            .where(turns.c.conversation_id == bindparam("was_in"), turns.c.id == bindparam("was_id"))
            .values(_given("body"))
        )
        self.turn = sql(select(turns.c.input, turns.c.body).where(*_is(turns, "conversation_id", "id")))
        self.latest_turns = at_most(
            select(turns.c.input, turns.c.body)
            .where(*_is(turns, "conversation_id"))
            .order_by(turns.c.position.desc())
        )

        case = select(cases.c.id, cases.c.owner, cases.c.revision, cases.c.data, cases.c.held_by)
        owned = case.where(*_is(cases, "workflow", "owner"))
        text = func.lower(cases.c.label.concat(cases.c.data))
        self.case = sql(case.where(*_is(cases, "workflow", "id")))
        self.cases_of = {
            "any": at_most(owned.order_by(cases.c.finished, cases.c.id)),
            "unfinished": at_most(owned.where(cases.c.finished == literal_column("0")).order_by(cases.c.id)),
            "owing": at_most(owned.where(cases.c.owing == literal_column("1")).order_by(cases.c.id)),
            "named": at_most(
                union(*(owned.where(key == bindparam("term")) for key in (cases.c.id_key, cases.c.label_key)))
            ),
            "containing": at_most(
                owned.where(*(text.like(bindparam(f"word{n}")) for n in range(SEARCH_WORDS))).order_by(
                    cases.c.finished, cases.c.id
                )
            ),
        }
        as_read = (
            cases.c.workflow == bindparam("was_workflow"),
            cases.c.id == bindparam("was_id"),
            cases.c.revision == bindparam("was_revision"),
            cases.c.held_by.is_not_distinct_from(bindparam("was_held_by")),
        )
        content = ("revision", "data", "held_by")
        listing = ("owner", "label", "label_key", "finished", "owing", "sole")
        self.add_case = sql(insert(cases))
        self.save_case = sql(update(cases).where(*as_read).values(_given(*content)))
        self.relist_case = sql(update(cases).where(*as_read).values(_given(*content, *listing)))
        self.remove_case = sql(delete(cases).where(*as_read))

        self.card = sql(select(cards.c.body).where(*_is(cards, "conversation_id", "id")))
        close_card = sqlite.insert(cards)
        self.close_card = sql(
            close_card.on_conflict_do_update(
                index_elements=list(cards.primary_key), set_={"body": close_card.excluded.body}
            )
        )
        self.add_event = sql(insert(events))
        self.events_of = sql(
            select(events.c.body).where(*_is(events, "workflow", "case_id")).order_by(events.c.revision)
        )

        self.reserve = sql(insert(reservations))
        self.unreserve = sql(delete(reservations).where(*_is(reservations, "hold")))
        self.hold = sql(select(reservations.c.key).where(*_is(reservations, "hold")))
        self.reservations = sql(select(reservations.c.key, reservations.c.conversation_id))

"""The one connection to SQLite: opened and migrated on first use, durable, and never blocking the loop."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from sqlalchemy import Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.pool import StaticPool

from onrecord.errors import DefinitionError, StoreError
from onrecord.store.rows import Conflict
from onrecord.store.statements import Statements
from onrecord.store.tables import REVISION, VERSION_TABLE

P = ParamSpec("P")
T = TypeVar("T")

LOCK_PATIENCE = 5.0


class _Busy(Exception):
    pass


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
            if self.url.drivername not in ("sqlite", "sqlite+pysqlite"):
                raise ValueError("the store runs on SQLite")
            self._engine: Engine = create_engine(
                self.url,
                poolclass=StaticPool,
                paramstyle="named",
                isolation_level="AUTOCOMMIT",
                connect_args={"timeout": 0, "check_same_thread": False},
            )
        except (ArgumentError, ValueError):
            # The URL itself is not quoted, since it may hold a password.
            raise DefinitionError(
                "db= must be an SQLite URL with three slashes, such as 'sqlite:///desk.db'."
            ) from None
        self.sql = Statements(self._engine.dialect)
        self._connection: sqlite3.Connection | None = None
        # Apps may share one App between threads, and a transaction belongs to the connection.
        self._lock = threading.Lock()

    async def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work` inline. If another process holds the database, sleep and try all of it again."""
        try:
            return self._attempt(work, args, kwargs)
        except _Busy:
            pass
        from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_random_exponential

        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_Busy),
            wait=wait_random_exponential(multiplier=0.001, max=0.05),
            stop=stop_after_delay(LOCK_PATIENCE),
            reraise=True,
        )

        async def again() -> T:
            return self._attempt(work, args, kwargs)

        try:
            return await retrying(again)
        except _Busy:
            raise self._error(
                f"it stayed locked by another connection for {LOCK_PATIENCE:g} seconds"
            ) from None

    def execute(self, statement: str, parameters: Any = ()) -> sqlite3.Cursor:
        assert self._connection
        return self._connection.execute(statement, parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        assert self._connection
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection = None
            self._engine.dispose()

    def _attempt(self, work: Callable[..., T], args: Any, kwargs: Any) -> T:
        with self._lock:
            try:
                if self._connection is None:
                    self._open()
                return work(*args, **kwargs)
            except sqlite3.IntegrityError as error:
                raise Conflict from error
            except (sqlite3.Error, DBAPIError) as error:
                cause = getattr(error, "orig", error)
                if getattr(cause, "sqlite_errorcode", 0) & 0xFF in (
                    sqlite3.SQLITE_BUSY,
                    sqlite3.SQLITE_LOCKED,
                ):
                    raise _Busy from error
                raise self._error(str(cause)) from error

    def _open(self) -> None:
        with self._engine.connect() as connection:
            self._connection = connection.connection.driver_connection
            try:
                self.execute("PRAGMA journal_mode=WAL")
                self.execute("PRAGMA synchronous=FULL")
                if self._stored_revision() != REVISION:
                    self._migrate(connection)
            except BaseException:
                self._connection = None
                raise

    def _stored_revision(self) -> str | None:
        if not self.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (VERSION_TABLE,)).fetchone():
            return None
        return next(
            (row[0] for row in self.execute(f"SELECT version_num FROM {VERSION_TABLE}").fetchall()), None
        )

    def _migrate(self, connection: Any) -> None:
        from alembic import command, util
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        # The write lock comes first, so that workers that start together migrate one after the other.
        # Alembic sees SQLAlchemy's transaction and leaves committing to us.
        with connection.begin(), self.transaction(), _MIGRATING:
            try:
                command.upgrade(config, "head")
            except util.CommandError as error:
                raise self._error(
                    f"it was written by a newer onrecord ({error}); upgrade the package"
                ) from error

    def _error(self, cause: str) -> StoreError:
        return StoreError(f"Cannot use the database {self.url.database or ':memory:'}: {cause}.")


# Alembic keeps its running context in module globals.
_MIGRATING = threading.Lock()

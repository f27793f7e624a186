"""Opening the file, and transactions that either happen whole or say plainly why not."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from threading import RLock
from typing import Any, Self

from rulewright.errors import Refused

APPLICATION_ID = int.from_bytes(b"RuWr")
FORMAT = 1
BUSY_SECONDS = 20


class Damaged(Refused):
    """The file is not a whole campaign."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_writing = False
        self._lock = RLock()
        with self._plain_errors():
            # Unlike the default mode, "rw" never creates a file for a mistyped name.
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=rw",
                uri=True,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            for setting in ("synchronous=EXTRA", "fullfsync=ON", "foreign_keys=ON"):
                self._connection.execute(f"PRAGMA {setting}")

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.is_file():
            raise Refused(f"There is no campaign at {path}.")
        database = cls(path)
        try:
            database._check_format()
        except Refused:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator[Self]:
        """A new file, in its first transaction. If that fails, no file is left."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            raise Refused(f"{path} already exists, and a campaign is never overwritten.") from None
        except OSError as error:
            raise Refused(f"{path} cannot be created: {error.strerror}.") from None
        database = cls(path)
        try:
            with database.writing():
                database._lay_out()
                yield database
        except BaseException:
            database.close()
            path.unlink()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Everything read inside sees one moment of the ledger."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Takes the write lock first, so that what is decided inside still holds when appended."""
        with self._lock:
            was_writing, self.is_writing = self.is_writing, True
            try:
                with self._transaction("BEGIN IMMEDIATE"):
                    yield
            finally:
                self.is_writing = was_writing

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock, self._plain_errors():
            return self._connection.execute(sql, values).fetchall()

    def one(self, sql: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock, self._plain_errors():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute(begin)
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def _lay_out(self) -> None:
        schema = (files("rulewright.store") / "schema.sql").read_text("utf-8")
        for statement in schema.split(";\n"):
            self.rows(statement)
        self.rows(f"PRAGMA application_id={APPLICATION_ID}")
        self.rows(f"PRAGMA user_version={FORMAT}")

    def _check_format(self) -> None:
        if self.one("PRAGMA application_id") != APPLICATION_ID:
            raise Damaged(f"{self.path} is not a Rulewright campaign.")
        found = self.one("PRAGMA user_version")
        if found > FORMAT:
            raise Refused(
                f"{self.path} was saved by a newer Rulewright (format {found}, and this one reads "
                f"up to {FORMAT}). Update Rulewright to open it. The file is untouched."
            )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise Damaged(f"{self.path} is damaged, or is not a Rulewright campaign.") from None
            for prefix, cause in _CAUSES.items():
                if name.startswith(prefix):
                    raise Refused(f"{self.path} {cause}. Nothing was changed.") from None
            raise


_CAUSES = {
    "SQLITE_FULL": "cannot grow, because the disk is full",
    "SQLITE_IOERR": "cannot be read or written. The disk may be full, or failing",
    "SQLITE_READONLY": "is read-only, or its folder is",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may write to it and to its folder",
    "SQLITE_BUSY": "is being held by another program. Try again",
}

"""Opening the file, and transactions that either happen whole or say plainly why not."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from secrets import token_hex
from threading import RLock
from typing import Any, Self

from rulewright.errors import Refused

APPLICATION_ID = int.from_bytes(b"RuWr")
FORMAT = 1
BUSY_SECONDS = 20


class FileTrouble(Refused):
    """The file cannot be used as asked. The reason names its path."""


class Damaged(FileTrouble):
    """The file is not a whole campaign."""


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_writing = False
        self.before_write: Callable[[], None] = lambda: None
        self._lock = RLock()
        self._place = path.absolute()
        self._file = self._file_there()
        self._was_writable = os.access(path, os.W_OK)
        self._is_closed = False
        self._restores: int | None = None
        with self._plain_errors():
            # Unlike the default mode, "rw" never creates a file for a mistyped name.
            self._connection = sqlite3.connect(
                f"{self._place.as_uri()}?mode=rw",
                uri=True,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        try:
            for setting in ("synchronous=EXTRA", "fullfsync=ON", "foreign_keys=ON"):
                self.rows(f"PRAGMA {setting}")
        except Refused:
            self.close()
            raise

    @classmethod
    def open(cls, path: Path) -> Self:
        if not path.is_file():
            raise Refused(f"There is no campaign at {path}.")
        database = cls(path)
        try:
            database._check_format()
            database._restores = database.one("PRAGMA schema_version")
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
        database = None
        try:
            database = cls(path)
            with database.writing():
                database._lay_out()
                yield database
                database._restores = database.one("PRAGMA schema_version")
            # On some disks, a file gets its number with its first byte.
            database._file = database._file_there()
        except BaseException:
            if database:
                database.close()
            journal_of(path).unlink(missing_ok=True)
            path.unlink()
            raise

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._connection.close()

    def identity(self) -> str:
        """Nothing, if damage has taken it."""
        with suppress(Damaged):
            found = self.one("SELECT id FROM identity")
            return found if re.fullmatch(r"[0-9a-f]{16}", str(found)) else ""
        return ""

    @property
    def era(self) -> str:
        """Differs after a restore, when an entry's number may come to mean another entry."""
        return f"{self._file}-{self._restores}"

    def is_current(self) -> bool:
        """If not, the file was restored, replaced, damaged or unlocked: open it again."""
        with suppress(FileTrouble), self.reading():
            return self._was_writable or not os.access(self._place, os.W_OK)
        return False

    def damaged(self, fault: str) -> Damaged:
        return Damaged(f"{self.path} is damaged: {fault}.")

    def lock_until_closed(self) -> None:
        """Shuts every other reader and writer out."""
        self.rows("PRAGMA locking_mode=EXCLUSIVE")
        with self._transaction("BEGIN EXCLUSIVE"):
            pass

    def copy_over(self, target: "Database") -> None:
        """Call it while reading. The target changes whole, or not at all."""
        with self._lock, target._plain_errors():
            self._connection.backup(target._connection)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Everything read inside sees one moment of the ledger."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Takes the write lock first, so that what is decided inside still holds when appended."""
        with self._lock:
            is_outermost = not (self._is_closed or self._connection.in_transaction)
        if is_outermost:
            self.before_write()
        with self._lock:
            was_writing, self.is_writing = self.is_writing, True
            try:
                with self._transaction("BEGIN IMMEDIATE"):
                    yield
            finally:
                self.is_writing = was_writing

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock, self._plain_errors():
            self._must_be_same_file()
            return self._connection.execute(sql, values).fetchall()

    def one(self, sql: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock, self._plain_errors():
            self._must_be_same_file()
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute(begin)
            try:
                # SQLite raises this number whenever a backup is copied over the file.
                if self._restores not in (None, self.one("PRAGMA schema_version")):
                    raise self._superseded()
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def _file_there(self) -> int | None:
        with suppress(OSError):
            return self._place.stat().st_ino
        return None

    def _must_be_same_file(self) -> None:
        """SQLite would go on reading the old file, and might play the new one's journal into it."""
        if self._is_closed:
            raise self._superseded()
        if not self._connection.in_transaction and self._file_there() != self._file:
            raise self._superseded()

    def _superseded(self) -> FileTrouble:
        return FileTrouble(f"{self.path} has just been restored, moved or replaced. Try again.")

    def _lay_out(self) -> None:
        schema = (files("rulewright.store") / "schema.sql").read_text("utf-8")
        for statement in schema.split(";\n"):
            self.rows(statement)
        self.rows("INSERT INTO identity VALUES (?)", (token_hex(8),))
        self.rows(f"PRAGMA application_id={APPLICATION_ID}")
        self.rows(f"PRAGMA user_version={FORMAT}")

    def _check_format(self) -> None:
        if self.one("PRAGMA application_id") != APPLICATION_ID:
            raise Damaged(f"{self.path} is damaged, or is not a Rulewright campaign.")
        found = self.one("PRAGMA user_version")
        if found > FORMAT:
            raise FileTrouble(
                f"{self.path} was saved by a newer Rulewright (format {found}, and this one reads "
                f"up to {FORMAT}). Update Rulewright to open it. The file is untouched."
            )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or _MANGLED.match(str(error)):
                raise Damaged(f"{self.path} is damaged, or is not a Rulewright campaign.") from None
            for prefix, cause in _CAUSES.items():
                if name.startswith(prefix):
                    raise FileTrouble(f"{self.path} {cause}.", "Nothing was changed.") from None
            raise
        except UnicodeDecodeError as error:
            # SQLite's complaint about a mangled schema quotes it.
            if error.object.startswith(b"malformed database schema"):
                raise self.damaged("its list of tables cannot be read") from None
            raise


# Damage that has no error code of its own.
_MANGLED = re.compile("Could not decode|no such (table|column|index)|unsupported file format")
_CAUSES = {
    "SQLITE_FULL": "cannot grow, because the disk is full",
    "SQLITE_IOERR": "cannot be read or written. The disk may be full, or failing",
    "SQLITE_READONLY": "is read-only, or its folder is",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may write to it and to its folder",
    "SQLITE_BUSY": "is being held by another program. Try again",
}

"""Opening the file, and transactions that either happen whole or say plainly why not."""

import os
import re
import sqlite3
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path, PurePath
from secrets import token_hex
from threading import RLock
from typing import Any, Self, TypeVar
from urllib.parse import quote

from rulewright.errors import Refused, is_missing
from rulewright.store.failures import Damaged, FileTrouble, plain_errors
from rulewright.store.marks import ENTRY_AS_BYTES, Mark, Transaction
from rulewright.store.read_cache import ReadCache

T = TypeVar("T")
APPLICATION_ID = int.from_bytes(b"RuWr")
FORMAT = 2
BUSY_SECONDS = 20

_ADD_FACTS = (
    "CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID"
)


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def may_write(path: Path) -> bool:
    """A write also makes a journal beside the file."""
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def uri_of(path: PurePath) -> str:
    """Not `as_uri`, which makes a network drive's server a host, and SQLite takes no host."""
    # Unlike the default mode, "rw" never creates a file for a mistyped name.
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_writing = False
        self.before_write: Callable[[], None] = lambda: None
        self.after_write: Callable[[Transaction], None] | None = None
        self.mark: Mark | None = None
        """Where the file stood at the last look. It may only go on from there."""
        self.generation = 0
        """Part of the era, for a file that was replaced in place and so keeps its numbers."""
        self._lock = RLock()
        self._place = path.absolute()
        self._file = self._file_there()
        self._seen: tuple[int, int] | None = None
        self._was_writable = os.access(path, os.W_OK)
        self._is_closed = False
        self._restores: int | None = None
        self._write: Transaction | None = None
        self._cache = ReadCache()
        self._is_reading = False
        """A transaction is open that has only read. Only then does the cache answer."""
        with plain_errors(path):
            self._connection = sqlite3.connect(
                self._uri(),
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
        if is_missing(path) or not path.is_file():
            raise Refused(f"There is no campaign at {path}.")
        database = cls(path)
        try:
            database._check_format()
            # The file stays untouched until a commit, so any change before that is another's.
            database.rows("PRAGMA cache_spill=OFF")
            database._take_bearings()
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
            # On some disks, a file gets its number with its first byte.
            database._file = database._file_there()
            database._take_bearings()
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
    def format(self) -> int:
        return int(self.one("PRAGMA user_version"))

    @property
    def era(self) -> str:
        """Differs after a restore, when an entry's number may come to mean another entry."""
        return f"{self._file}-{self._restores}-{self.generation}"

    def is_current(self) -> bool:
        """If not, the file was restored, replaced, damaged or unlocked: open it again."""
        with suppress(FileTrouble), self.reading():
            return self._was_writable or not os.access(self._place, os.W_OK)
        return False

    def is_committed(self, entry: int) -> bool:
        """If not, it may be rolled back, and its number used again."""
        return not self.is_writing or (self.mark is not None and entry <= self.mark.position)

    def damaged(self, fault: str) -> Damaged:
        return Damaged(f"{self.path} is damaged: {fault}.")

    def lock_until_closed(self) -> None:
        """Shuts every other reader and writer out."""
        self.rows("PRAGMA locking_mode=EXCLUSIVE")
        with self._transaction("BEGIN EXCLUSIVE"):
            pass

    def copy_over(self, target: "Database") -> None:
        """Call it while reading. The target changes whole, or not at all."""
        with self._lock, plain_errors(target.path):
            self._connection.backup(target._connection)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Everything read inside sees one moment of the ledger."""
        with self._lock:
            if self._is_reading and not self._is_closed:
                yield
                return
            is_outermost = not (self._is_closed or self._connection.in_transaction)
            with self._transaction("BEGIN"):
                if is_outermost:
                    self._cache.keep_only_for(self._state())
                self._is_reading = is_outermost
                try:
                    yield
                finally:
                    self._is_reading = False

    def shared(self, key: Hashable, read: Callable[[], T]) -> T:
        """Inside `reading`, one answer serves every reader until the file changes.

        So it must not depend on who asks, unless the key does, and nobody may change it.
        """
        with self._lock:
            if self._is_reading:
                return self._cache.get(key, read)
            return read()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Takes the write lock first, so that what is decided inside still holds when appended."""
        with self._lock:
            is_outermost = not (self._is_closed or self._connection.in_transaction)
        if is_outermost:
            self.before_write()
        with self._lock:
            was_writing, self.is_writing = self.is_writing, True
            self._is_reading = False
            try:
                with self._committing() if is_outermost else self._transaction("BEGIN IMMEDIATE"):
                    yield
            finally:
                self.is_writing = was_writing

    def repeat(self, write: Transaction) -> bool:
        """False, with nothing done, unless this file stands where that write began."""
        with self._transaction("BEGIN IMMEDIATE"):
            if self._read_mark() != write.before:
                return False
            for sql, values in write.statements:
                self.rows(sql, values)
        return True

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._lock, plain_errors(self.path):
            self._must_be_same_file()
            rows = self._connection.execute(sql, values).fetchall()
            if not sql.startswith(("SELECT", "PRAGMA")):
                self._is_reading = False
                if self._write:
                    self._write.statements.append((sql, values))
            return rows

    def one(self, sql: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, values)
        return rows[0][0] if rows else None

    def fact(self, name: str) -> Any:
        if not self.one("SELECT 1 FROM sqlite_master WHERE name = 'facts'"):
            return None
        return self.one("SELECT value FROM facts WHERE name = ?", (name,))

    def set_fact(self, name: str, value: str | int) -> None:
        self.rows(_ADD_FACTS)
        self.rows("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))
        # A new table raises the number that a restore does.
        self._restores = self.one("PRAGMA schema_version")

    def has_reached(self, mark: Mark) -> bool:
        """Whether it holds all that a file at that mark did."""
        here = self._read_mark(mark.position)
        return replace(here, edits=min(here.edits, mark.edits)) == mark

    def _state(self) -> Hashable:
        """It moves with another program's write, with our own, and with a copy over the file."""
        others, own = self.one("PRAGMA data_version"), self._connection.total_changes
        return others, own, self._size_and_time()

    def _read_mark(self, position: int | None = None) -> Mark:
        if position is None:
            position = self.one("SELECT max(id) FROM entries") or 0
        entry = next(iter(self.rows(ENTRY_AS_BYTES, (position,))), ())
        return Mark(self.identity(), position, entry, self.fact("edits") or 0)

    @contextmanager
    def _committing(self) -> Iterator[None]:
        with self._transaction("BEGIN IMMEDIATE"):
            before, changes = self.mark, self._connection.total_changes
            write = self._write = Transaction(before, []) if self.after_write else None
            try:
                yield
                after = before and self._read_mark()
                if before and after == before and self._connection.total_changes != changes:
                    self.set_fact("edits", before.edits + 1)
                    after = self._read_mark()
            finally:
                self._write = None
            # Our pages would ruin a file that was copied over this one meanwhile.
            if self.after_write and self._size_and_time() != self._seen:
                raise self._superseded()
        self.mark = after
        if self.after_write and write and write.statements:
            self.after_write(write)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock, plain_errors(self.path):
            self._must_be_same_file()
            if self._connection.in_transaction:
                yield
                return
            # Some disks keep times to two seconds, which is too coarse to risk a write on.
            is_in_doubt = self.is_writing or self._size_and_time() != self._seen
            if is_in_doubt:
                # SQLite trusts its cached pages by a counter, which another copy may share.
                self._connection.execute("PRAGMA shrink_memory")
            self._connection.execute(begin)
            try:
                # SQLite raises this number whenever a backup is copied over the file.
                if self._restores not in (None, self.one("PRAGMA schema_version")):
                    raise self._superseded()
                if is_in_doubt and self.mark:
                    self._follow(self.mark)
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def _follow(self, mark: Mark) -> None:
        """Other programs may have added to the file. If it has lost anything, it is another."""
        seen = self._size_and_time()
        if not self.has_reached(mark):
            raise self._superseded()
        self.mark, self._seen = self._read_mark(), seen

    def _take_bearings(self) -> None:
        with self.reading():
            self._restores = self.one("PRAGMA schema_version")
            self.mark = self._read_mark()

    def _uri(self) -> str:
        return uri_of(self._place)

    def _size_and_time(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self._place.stat()
            return status.st_size, status.st_mtime_ns
        return None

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
        if (found := self.format) > FORMAT:
            raise FileTrouble(
                f"{self.path} was saved by a newer Rulewright (format {found}, and this one reads "
                f"up to {FORMAT}). Update Rulewright to open it. The file is untouched."
            )

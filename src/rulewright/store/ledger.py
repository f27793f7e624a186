"""Appending entries, and reading them and their sums back."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from rulewright.errors import Refused
from rulewright.sheet import Account, Holdings, Particular, Posting
from rulewright.store.database import Database

LARGEST_AMOUNT = 10**15
NEWEST = 2**62
SHORT_PAGE = 10


class Visibility(StrEnum):
    TABLE = "table"
    OWNERS = "owners"
    GM = "gm"


@dataclass(frozen=True, kw_only=True)
class _Facts:
    at: str
    actor: str
    """A seat's id, or nothing for the GM."""
    kind: str
    version: int
    payload: str
    rules: str
    visibility: Visibility
    key: str | None = None
    why: str = ""
    answers: int | None = None
    subjects: tuple[str, ...] = ()
    bears: bool = False


@dataclass(frozen=True, kw_only=True)
class NewEntry(_Facts):
    postings: Mapping[str, Sequence[Posting]] = field(default_factory=dict)
    reverses: Sequence[int] = ()
    revises: Sequence[int] = ()
    waits: bool = False
    """Each subject owes it an answer."""


@dataclass(frozen=True, kw_only=True)
class Entry(_Facts):
    id: int
    undone: bool


def marks(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))


class Ledger:
    def __init__(self, database: Database) -> None:
        self._rows = database.rows
        self._one = database.one
        self._shared = database.shared
        self._database = database
        self._hidings: tuple[int, dict[str, tuple[int, ...]]] = (0, {})
        """A position and, up to it, the entries that hid or revealed each holder."""
        self._began_hidden: dict[str, bool] = {}

    def append(self, new: NewEntry) -> int:
        head = (new.at, new.actor, new.kind, new.version, new.payload, new.rules)
        row = (*head, new.visibility.value, new.key, new.why, new.answers)
        self._rows(f"INSERT INTO entries VALUES (NULL, {marks(row)})", row)
        entry: int = self._one("SELECT last_insert_rowid()")
        for place, subject in enumerate(new.subjects):
            self._rows(
                "INSERT INTO subjects VALUES (?, ?, ?, ?)", (entry, place, subject, new.bears)
            )
            self._rows(
                "DELETE FROM waiting WHERE entry = ? AND subject = ?", (new.answers, subject)
            )
            if new.waits:
                self._rows("INSERT INTO waiting VALUES (?, ?)", (entry, subject))
        lines = [(holder, each) for holder, postings in new.postings.items() for each in postings]
        for place, (holder, posting) in enumerate(lines):
            self._post(entry, place, holder, posting)
        for relation, targets in (("reverses", new.reverses), ("revises", new.revises)):
            for target in targets:
                self._rows("INSERT INTO links VALUES (?, ?, ?)", (target, relation, entry))
        self._settle_undone(new.reverses)
        return entry

    def position(self) -> int:
        """The newest entry's id. It only ever grows."""
        return self._number("SELECT max(id) FROM entries")

    def open_position(self) -> int:
        """The newest entry that is not for the GM alone."""
        sql = "SELECT id FROM entries WHERE visibility != ? ORDER BY id DESC LIMIT 1"
        return self._number(sql, Visibility.GM.value)

    def position_of(self, subject: str, bearing: bool = True) -> int:
        """The newest entry about a subject or, by default, the newest that bears on its sheet."""
        sql = f"SELECT max(entry) FROM subjects WHERE subject = ?{' AND bears' * bearing}"
        return self._number(sql, subject)

    def first_about(self, subject: str) -> Entry | None:
        return self.get(self._number("SELECT min(entry) FROM subjects WHERE subject = ?", subject))

    def get(self, entry: int | None) -> Entry | None:
        if entry is None or not 0 < entry < NEWEST:
            return None
        return next(iter(self._select("WHERE id = ?", (entry,))), None)

    def by_key(self, key: str) -> Entry | None:
        return next(iter(self._select("WHERE key = ?", (key,))), None)

    def latest_standing(self, kind: str, before: int = NEWEST) -> Entry | None:
        where = "WHERE kind = ? AND id < ? AND id NOT IN undone ORDER BY id DESC LIMIT 1"
        return next(iter(self._select(where, (kind, before))), None)

    def standing_of_kind(self, kind: str) -> Iterator[Entry]:
        """Newest first, and read only as far as is needed."""
        entry = self.latest_standing(kind)
        while entry:
            yield entry
            entry = self.latest_standing(kind, entry.id)

    def of_kind(self, kind: str) -> list[Entry]:
        return self._read("WHERE kind = ? ORDER BY id", (kind,))

    def page(
        self, before: int = NEWEST, most: int = 50, subject: str = "", after: int = 0
    ) -> list[Entry]:
        """Newest first."""
        before = min(before, NEWEST)
        select = self._select if most <= SHORT_PAGE else self._read
        if not subject:
            return select("WHERE id > ? AND id < ? ORDER BY id DESC LIMIT ?", (after, before, most))
        chosen = (
            "SELECT entry FROM subjects WHERE subject = ? AND entry > ? AND entry < ?"
            " ORDER BY 1 DESC LIMIT ?"
        )
        return select(f"WHERE id IN ({chosen}) ORDER BY id DESC", (subject, after, before, most))

    def bearing_on(self, subjects: Collection[str], start: int) -> list[Entry]:
        """Oldest first, from `start` on."""
        chosen = (
            "SELECT entry FROM subjects INDEXED BY subjects_bearing"
            f" WHERE bears AND subject IN ({marks(subjects)}) AND entry >= ?"
        )
        return self._read(f"WHERE id IN ({chosen}) ORDER BY id", (*subjects, start))

    def linked_to(self, target: int, relation: str) -> Entry | None:
        """The newest standing entry that "reverses" or "revises" this one."""
        chosen = "SELECT entry FROM links WHERE target = ? AND relation = ?"
        where = f"WHERE id IN ({chosen}) AND id NOT IN undone ORDER BY id DESC LIMIT 1"
        return next(iter(self._select(where, (target, relation))), None)

    def waiting(self) -> list[tuple[int, str]]:
        """Each entry that stands and is owed an answer, with the subject that owes it."""
        sql = "SELECT entry, subject FROM waiting WHERE entry NOT IN undone"
        return list(self._shared(sql, lambda: self._rows(sql)))

    def postings(self, entry: int) -> dict[str, list[Posting]]:
        sql = "SELECT holder, account, item, amount, detail, source FROM postings WHERE entry = ?"
        by_holder: dict[str, list[Posting]] = {}
        rows = self._shared((sql, entry), lambda: self._rows(f"{sql} ORDER BY place", (entry,)))
        for holder, account, *rest in rows:
            by_holder.setdefault(holder, []).append(Posting(Account(account), *rest))
        return by_holder

    def holdings(self, holder: str) -> Holdings:
        return self._shared(("holdings", holder), lambda: self._holdings(holder)).copy()

    def _holdings(self, holder: str) -> Holdings:
        sql = "SELECT account, item, amount, detail, source FROM holdings WHERE holder = ?"
        rows = self._rows(f"{sql} ORDER BY rowid", (holder,))
        return Holdings(Posting(Account(account), *rest) for account, *rest in rows)

    def particulars(self, wanted: Collection[Particular]) -> dict[str, dict[Particular, str]]:
        """These particulars of every holder."""
        rows = self._rows(
            "SELECT holder, item, detail FROM holdings"
            f" WHERE account = ? AND item IN ({marks(wanted)})",
            (Account.PARTICULAR.value, *(each.value for each in wanted)),
        )
        found: dict[str, dict[Particular, str]] = {}
        for holder, item, text in rows:
            found.setdefault(holder, {})[Particular(item)] = text
        return found

    def began_hidden(self, holder: str) -> bool:
        """Whether the entry that made a holder also hid it."""
        if holder not in self._began_hidden:
            sql = (
                "SELECT 1 FROM postings WHERE account = ? AND item = ?"
                " AND entry = (SELECT min(entry) FROM subjects WHERE subject = ?)"
            )
            values = (Account.PARTICULAR.value, Particular.HIDDEN.value, holder)
            self._began_hidden[holder] = bool(self._one(sql, values))
        return self._began_hidden[holder]

    def hidden_at(self, entry: int) -> set[str]:
        """The holders that were hidden just before this entry, or just after it."""
        # Hiding and revealing alternate, so an odd count of them means hidden.
        return {
            holder
            for holder, turns in self._hidings_up_to(entry).items()
            if bisect_left(turns, entry) % 2 or bisect_right(turns, entry) % 2
        }

    def _hidings_up_to(self, entry: int) -> dict[str, tuple[int, ...]]:
        known, found = self._hidings
        if entry <= known:
            return found
        with self._database.reading():
            found = dict(found)
            sql = "SELECT entry, holder FROM postings WHERE entry > ? AND account = ? AND item = ?"
            values = (known, Account.PARTICULAR.value, Particular.HIDDEN.value)
            for turn, holder in self._rows(f"{sql} ORDER BY entry", values):
                found[holder] = (*found.get(holder, ()), turn)
            # A write may still be rolled back.
            if not self._database.is_writing:
                self._hidings = (self.position(), found)
        return found

    def _post(self, entry: int, place: int, holder: str, posting: Posting) -> None:
        account, item, amount, detail, source = posting
        key = (holder, account.value, item, detail, source)
        same = "holder = ? AND account = ? AND item = ? AND detail = ? AND source = ?"
        before = self._one(f"SELECT amount FROM holdings WHERE {same}", key) or 0
        if max(abs(amount), abs(before + amount)) > LARGEST_AMOUNT:
            raise Refused(f"That takes a number past the limit of {LARGEST_AMOUNT:,}.")
        line = (holder, account.value, item, amount, detail, source)
        self._rows(f"INSERT INTO postings VALUES (?, ?, {marks(line)})", (entry, place, *line))
        if not before:
            self._rows(f"INSERT INTO holdings VALUES ({marks(line)})", line)
        elif before + amount:
            self._rows(f"UPDATE holdings SET amount = ? WHERE {same}", (before + amount, *key))
        else:
            self._rows(f"DELETE FROM holdings WHERE {same}", key)

    def _settle_undone(self, entries: Sequence[int]) -> None:
        """Undoing an undo brings back what it reversed, and so on down. Newest first."""
        heap = [-entry for entry in entries]
        heapq.heapify(heap)
        while heap:
            entry = -heapq.heappop(heap)
            is_undone = self.linked_to(entry, "reverses") is not None
            if is_undone == bool(self._one("SELECT 1 FROM undone WHERE entry = ?", (entry,))):
                continue
            mark = "INSERT INTO undone VALUES (?)", "DELETE FROM undone WHERE entry = ?"
            self._rows(mark[0] if is_undone else mark[1], (entry,))
            targets = "SELECT target FROM links WHERE entry = ? AND relation = 'reverses'"
            for (target,) in self._rows(targets, (entry,)):
                heapq.heappush(heap, -target)

    def _number(self, sql: str, *values: object) -> int:
        return self._shared((sql, *values), lambda: self._one(sql, values) or 0)

    def _select(self, where: str, values: Sequence[object]) -> list[Entry]:
        """For a few entries, which other devices will want too."""
        return list(self._shared((where, *values), lambda: self._read(where, values)))

    def _read(self, where: str, values: Sequence[object]) -> list[Entry]:
        entries = []
        for row in self._rows(f"SELECT *, id IN undone FROM entries {where}", values):
            entry, at, actor, kind, version, payload, rules, seen, key, why, answers, undone = row
            subjects = self._rows(
                "SELECT subject, bears FROM subjects WHERE entry = ? ORDER BY place", (entry,)
            )
            entries.append(
                Entry(
                    id=entry,
                    at=at,
                    actor=actor,
                    kind=kind,
                    version=version,
                    payload=payload,
                    rules=rules,
                    visibility=Visibility(seen),
                    key=key,
                    why=why,
                    answers=answers,
                    subjects=tuple(subject for subject, _ in subjects),
                    bears=any(bears for _, bears in subjects),
                    undone=bool(undone),
                )
            )
        return entries

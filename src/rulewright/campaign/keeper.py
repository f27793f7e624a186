"""Backs an open campaign up as it is played. A backup that fails never stops a write."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from threading import RLock, Thread

from rulewright.campaign import vault
from rulewright.campaign.health import examine
from rulewright.campaign.vault import Occasion
from rulewright.errors import Refused, plain_words
from rulewright.store import Damaged, Database, Ledger, Seat
from rulewright.store.copying import snapshot

INTERVAL = timedelta(minutes=30)
RETRY = timedelta(minutes=2)


class Keeper:
    def __init__(self, database: Database) -> None:
        self.trouble = ""
        """Why the last backup failed, if it did."""
        self._path = database.path.absolute()
        self._lock = RLock()
        self._checker: Thread | None = None
        self._last: datetime | None = None
        self._is_behind = False
        self.vault = vault.vault_for(database)

    def before_write(self) -> None:
        """The write waits only for the copying. The copy is checked while play goes on."""
        with self._lock:
            if self._is_due():
                self._start()
            self._is_behind = True

    def back_up(self) -> None:
        """Now, and to the end. Raises Refused if it fails."""
        with self._lock:
            self._start()
        self.wait()
        if self.trouble:
            raise Refused(self.trouble)

    def catch_up(self) -> None:
        """At the end of an evening, so that its last half hour does not wait for the next."""
        if self._is_behind:
            with suppress(Refused):
                self.back_up()

    def wait(self) -> None:
        if checker := self._checker:
            checker.join()

    def note_seat(self, seat: Seat) -> None:
        with suppress(OSError):
            self.vault.note_seat(seat)

    def _is_due(self) -> bool:
        now, pause = vault.now(), RETRY if self.trouble else INTERVAL

        def is_recent(moment: datetime | None) -> bool:
            return bool(moment and moment.date() == now.date() and now - pause < moment <= now)

        if is_recent(self._last):
            return False
        # Another program may have made one.
        self._last = next((e.made for e in self.vault.routine() if is_recent(e.made)), None)
        return self._last is None

    def _start(self) -> None:
        self.wait()
        self._last, self._is_behind = vault.now(), False
        with self._noting_trouble():
            draft, entries = self._copy()
            checker = Thread(target=self._finish, args=(draft, self._last, entries))
            checker.start()
            self._checker = checker

    def _copy(self) -> tuple[Path, int]:
        # A connection of its own leaves the campaign's free for readers.
        with closing(Database.open(self._path)) as source, source.reading():
            if source.identity() not in ("", self.vault.identity):
                raise Refused("Another campaign has taken its file's place.")
            entries, draft = Ledger(source).position(), self.vault.new_draft()
            try:
                snapshot(source, draft)
            except BaseException:
                vault.discard(draft)
                raise
        return draft, entries

    def _finish(self, draft: Path, made: datetime, entries: int) -> None:
        with self._noting_trouble():
            examine(draft)
            newest = self.vault.keep(draft, made, entries, Occasion.ROUTINE)
            self.vault.rotate(newest)
            self.trouble = ""
        vault.discard(draft)

    @contextmanager
    def _noting_trouble(self) -> Iterator[None]:
        failed = f"{self._path.stem} could not be backed up."
        try:
            yield
        except Damaged:
            self.trouble = f"{failed} Its file is damaged. The earlier backups are kept."
        except Refused as refusal:
            self.trouble = f"{failed} {refusal.reasons[0]}"
        except OSError as error:
            self.trouble = f"{failed} {plain_words(error)}"

"""Everything that an entry can say. These records are a stored format."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, get_args

from pydantic import JsonValue

from rulewright.errors import Refused
from rulewright.rules.parts import Record
from rulewright.sheet import Posting
from rulewright.sheet.checks.contests import Winner
from rulewright.sheet.checks.results import CheckResult, NamedThrow, Throw
from rulewright.sheet.requests import Act, Harm, Request
from rulewright.sheet.timelines import Mend
from rulewright.store import Entry, NewEntry, Visibility
from rulewright.store.scans import Stored

VERSION = 1


class Adopt(Record):
    """From here on the campaign plays by the entry's own rules. The first entry is one of these."""

    kind: Literal["adopt"] = "adopt"
    what: str


class Checks(Record):
    kind: Literal["check"] = "check"
    results: tuple[CheckResult, ...]


class Contest(Record):
    kind: Literal["contest"] = "contest"
    actor: CheckResult
    opponent: CheckResult
    winner: Winner


class FreeRoll(Record):
    kind: Literal["roll"] = "roll"
    throw: Throw


class Call(Record):
    """The GM calls for a check from each of the entry's subjects."""

    kind: Literal["call"] = "call"
    track: str
    mod: int = 0
    target: int | None = None


class AskTraining(Record):
    kind: Literal["ask_training"] = "ask_training"
    track: str
    goal: str
    price: dict[str, int] | None = None
    """What each currency would have paid when the player asked."""


class Proposal(Record):
    kind: Literal["proposal"] = "proposal"
    parent: str
    name: str
    text: str = ""


class AskAction(Record):
    """A player's harm, or something aimed at an NPC. Nothing is paid until the GM accepts."""

    kind: Literal["ask_action"] = "ask_action"
    action: str
    targets: tuple[str, ...]
    real: tuple[tuple[int, ...], ...] = ()
    options: tuple[str, ...] = ()


class RolledAct(Act):
    """A deed with its dice. To a sheet it is only its changes."""

    kind: Literal["rolled_act"] = "rolled_act"  # type: ignore[assignment]
    results: tuple[CheckResult, ...] = ()
    throws: tuple[NamedThrow, ...] = ()
    winner: Winner | None = None
    """If the results are the two sides of a contest."""


class Dismiss(Record):
    """A call, request or proposal is declined or withdrawn."""

    kind: Literal["dismiss"] = "dismiss"


class Share(Record):
    """The GM tells the table of an entry that was secret."""

    kind: Literal["share"] = "share"
    target: int


class FightStep(Harm):
    """One tap of a fight, with the state that it led to. To a sheet it is only its harm."""

    kind: Literal["fight_step"] = "fight_step"  # type: ignore[assignment]
    fight: str
    name: str
    round: int
    after: int = 0
    """The entry that this one follows."""
    cause: int = 0
    """For a step that is no tap: the entry that ended the fight from a sheet."""
    outcome: str = ""
    """Set by the tap that ends the fight."""
    roster: JsonValue = None
    roster_at: int = 0
    """The entry that lists the combatants, unless this one does."""
    state: JsonValue
    lines: JsonValue


class FightStart(FightStep):
    kind: Literal["fight"] = "fight"  # type: ignore[assignment]
    seed: str
    """The app's dice follow from it, so it is never shown."""


class SaveFoe(Record):
    """An empty line forgets the foe."""

    kind: Literal["foe"] = "foe"
    name: str
    line: str


class ImportedFoe(Record):
    name: str
    line: str


class ImportFoes(Record):
    kind: Literal["foes"] = "foes"
    foes: tuple[ImportedFoe, ...]


class EveningMark(Record):
    """The GM starts an evening, or ends one."""

    kind: Literal["evening"] = "evening"
    title: str = ""
    ends: bool = False


class PassDays(Record):
    """Below zero, it puts the calendar back."""

    kind: Literal["days"] = "days"
    days: int


class Batch(Record):
    """Heads the entries that answer it, which were made in one step and are undone in one."""

    kind: Literal["batch"] = "batch"
    purpose: Literal["level", "catch_up"]


Payload = (
    Request
    | Mend
    | Adopt
    | Checks
    | Contest
    | FreeRoll
    | Call
    | AskTraining
    | Proposal
    | AskAction
    | RolledAct
    | Dismiss
    | Share
    | FightStep
    | FightStart
    | SaveFoe
    | ImportFoes
    | EveningMark
    | PassDays
    | Batch
)
# Each of their subjects owes them an answer.
Awaited = Call | AskTraining | Proposal | AskAction
_BY_KIND = {each.model_fields["kind"].default: each for each in get_args(Payload)}


def parse_payload(kind: str, version: int, text: str) -> Payload:
    if kind not in _BY_KIND or version > VERSION:
        raise Refused("This campaign has entries from a newer Rulewright. Update to read them.")
    payload: Payload = _BY_KIND[kind].model_validate_json(text)
    return payload


def payload_in(row: Stored) -> Payload:
    return parse_payload(row.kind, row.version, row.payload)


# After a tap, every device reads the same few entries.
_parse_recent = lru_cache(maxsize=64)(parse_payload)


def payload_of(entry: Entry) -> Payload:
    return _parse_recent(entry.kind, entry.version, entry.payload)


def results_of(payload: Payload) -> tuple[CheckResult, ...]:
    """The checks that an entry holds."""
    if isinstance(payload, Contest):
        return payload.actor, payload.opponent
    return payload.results if isinstance(payload, Checks | RolledAct) else ()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_entry(
    payload: Payload,
    *,
    rules: str,
    visibility: Visibility,
    subjects: Sequence[str] = (),
    postings: Mapping[str, Sequence[Posting]] | None = None,
    bears: bool = False,
    actor: str = "",
    key: str | None = None,
    why: str = "",
    answers: int | None = None,
) -> NewEntry:
    mend = payload if isinstance(payload, Mend) else None
    return NewEntry(
        at=now(),
        actor=actor,
        kind=payload.kind,
        version=VERSION,
        payload=payload.model_dump_json(),
        rules=rules,
        visibility=visibility,
        key=key,
        why=why,
        answers=answers,
        subjects=tuple(dict.fromkeys(subjects)),
        bears=bears,
        postings=postings or {},
        reverses=mend.reverses if mend else (),
        revises=[revision.entry for revision in mend.revisions] if mend else (),
        waits=isinstance(payload, Awaited),
    )

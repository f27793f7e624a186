"""The log, as one viewer may read it. Names are today's: entries hold only ids."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rulewright.campaign import payloads
from rulewright.campaign.headlines import headline, redraft_headline
from rulewright.campaign.lines import LogLine, RollView, Told
from rulewright.campaign.payloads import Payload, payload_of
from rulewright.campaign.redrafts import Drafting
from rulewright.campaign.rights import root_of, why_not_undo
from rulewright.campaign.visit import NotFound, Visit, reads
from rulewright.campaign.waiting import what_is_wanted
from rulewright.play.results import CheckResult
from rulewright.sheet import Posting, requests
from rulewright.sheet.mending import Mend
from rulewright.sheet.wording import effects, listed
from rulewright.store import Entry, Visibility
from rulewright.store.ledger import NEWEST

SOMEONE = "someone"


@reads
def log(visit: Visit, holder: str = "", before: int = NEWEST, most: int = 30) -> list[LogLine]:
    """Newest first: the whole table's, or one character's."""
    subject = visit.holder(holder).id if holder else ""
    teller = Storyteller(visit)
    lines: list[LogLine] = []
    while len(lines) < most and (page := visit.campaign.ledger.page(before, most, subject)):
        told = (entry for entry in page if not _is_blow_by_blow(visit, entry, subject))
        lines += filter(None, map(teller.line, told))
        before = page[-1].id
    return lines[:most]


def _is_blow_by_blow(visit: Visit, entry: Entry, holder: str) -> bool:
    """A fight has its own log. The table's has its start and end, and a sheet's has the wounds."""
    if holder or entry.kind not in ("fight_step", "mend"):
        return False
    step = payload_of(root_of(visit, entry))
    return type(step) is payloads.FightStep and not step.outcome


@reads
def log_line(visit: Visit, key: int) -> LogLine:
    entry = visit.campaign.ledger.get(key)
    line = Storyteller(visit).line(entry) if entry else None
    if line is None:
        raise NotFound(f"There is no entry {key}.")
    return line


class Storyteller:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.rules = visit.rules
        self.ledger = visit.campaign.ledger
        self.holders = visit.everyone()
        self.seats = {seat.id: seat.name for seat in visit.campaign.seats.all()}
        self._draftings: dict[int, Drafting] = {}

    def line(self, entry: Entry) -> LogLine | None:
        """None if this viewer must not know of the entry."""
        if not self._may_see(entry):
            return None
        payload = payload_of(entry)
        told = self._tell(entry, payload)
        if told is None:
            return None
        undoing = self.ledger.linked_to(entry.id, "reverses") if entry.undone else None
        return LogLine(
            id=entry.id,
            at=entry.at,
            who=self._who(entry),
            kind=entry.kind,
            headline=told.headline,
            details=told.details,
            rolls=told.rolls,
            throw=told.throw,
            winner=told.winner,
            why=entry.why,
            holders=tuple(key for key in entry.subjects if self._owns(key)),
            secret=entry.visibility is Visibility.GM,
            undone=entry.undone,
            undone_by=undoing.id if undoing else None,
            corrected=entry.bears and self.ledger.linked_to(entry.id, "revises") is not None,
            can_undo=not why_not_undo(self.visit, entry, self.holders),
            corrects=_corrects(payload) if self.visit.is_gm and not entry.undone else "",
        )

    def effects(self, postings: Mapping[str, Sequence[Posting]], name_each: bool) -> list[str]:
        lines = []
        for holder, own in postings.items():
            found = effects(self.rules, own, self.visit.is_gm) if self._owns(holder, True) else []
            lines += (
                [f"{self.name_of(holder)}: {', '.join(found)}"] if name_each and found else found
            )
        return lines

    def name_of(self, key: str) -> str:
        if not self._knows(key):
            return SOMEONE
        if key in self.holders:
            return self.holders[key].name
        creation = self._creation(key)
        return creation.name if creation else "A discarded copy"

    def _creation(self, key: str) -> requests.Create | None:
        first = self.ledger.first_about(key)
        payload = payload_of(first) if first else None
        return payload if isinstance(payload, requests.Create) else None

    def _knows(self, key: str) -> bool:
        if self.visit.is_gm or key in self.holders:
            return self.visit.is_gm or not self.holders[key].hidden
        # Whether a discarded character was hidden is no longer on record, so only its maker knows.
        return self._owns(key, True)

    def _owns(self, key: str, discarded_too: bool = False) -> bool:
        if key in self.holders or not discarded_too:
            return key in self.holders and self.visit.owns(self.holders[key])
        creation = self._creation(key)
        return self.visit.is_gm or (creation is not None and creation.seat == self.visit.actor)

    def _may_see(self, entry: Entry) -> bool:
        if self.visit.is_gm or entry.visibility is Visibility.GM:
            return self.visit.is_gm
        if entry.visibility is Visibility.OWNERS:
            return any(self._owns(key, True) for key in entry.subjects)
        return not entry.subjects or any(map(self._knows, entry.subjects))

    def _who(self, entry: Entry) -> str:
        return self.seats.get(entry.actor, "A player") if entry.actor else "GM"

    def _tell(self, entry: Entry, payload: Payload) -> Told | None:
        if isinstance(payload, Mend):
            return self._mend(entry, payload)
        if isinstance(payload, payloads.FightStep):
            return self._fight(entry, payload)
        if isinstance(payload, payloads.SaveFoe):
            return Told(f"The GM {'saves' if payload.line else 'forgets'} the foe {payload.name}")
        if isinstance(payload, requests.Request):
            return self._request(entry, payload)
        names = listed(self.name_of(key) for key in entry.subjects if self._knows(key))
        match payload:
            case payloads.Checks():
                return self._checks(payload)
            case payloads.Contest():
                return self._contest(payload)
            case payloads.FreeRoll(throw=throw):
                who = self._who(entry) if entry.actor else "The GM"
                return Told(f"{who} rolls {throw.dice}: {throw.total}", throw=throw)
            case payloads.Call():
                return Told(f"The GM calls on {names} for {what_is_wanted(self.rules, payload)}")
            case payloads.AskTraining():
                return Told(f"{names} asks to train for {what_is_wanted(self.rules, payload)}")
            case payloads.Proposal():
                return Told(f"{names} proposes {what_is_wanted(self.rules, payload)}")
            case payloads.Dismiss():
                return self._dismissal(entry, names)
        return Told(payload.what)

    def _fight(self, entry: Entry, step: payloads.FightStep) -> Told:
        details = tuple(self.effects(self.ledger.postings(entry.id), name_each=True))
        if isinstance(step, payloads.FightStart):
            return Told(f"{step.name} begins")
        if step.outcome:
            return Told(f"{step.name} is over. {step.outcome.removesuffix('.')}", details)
        return Told(f"{step.name} goes on, in round {step.round}", details)

    def _request(self, entry: Entry, request: requests.Request) -> Told | None:
        said = self._as_seen(request)
        if said is None:
            return None
        line = headline(self.rules, said, self.name_of)
        if isinstance(request, requests.Copy | requests.Adjust | requests.Lift):
            return Told(line)
        is_shared = len(said.holders) > 1
        details = self.effects(self.ledger.postings(entry.id), name_each=is_shared)
        if isinstance(said, requests.Award) and not (is_shared and said.split):
            return Told(line)
        return Told(line, tuple(each for each in details if not line.endswith(each)))

    def _as_seen(self, request: requests.Request) -> requests.Request | None:
        """A player sees no secret currency, and no award's hidden sharers."""
        if isinstance(request, requests.Harm) and not self.visit.is_gm:
            own_wounds = {k: each for k, each in request.wounds.items() if self._owns(k, True)}
            return request.model_copy(update={"wounds": own_wounds})
        if self.visit.is_gm or not isinstance(request, requests.Award):
            return request
        currency = self.rules.currencies.get(request.currency)
        if currency is None or currency.secret:
            return None
        if all(map(self._knows, request.holders)):
            return request
        own = next(key for key in request.holders if self._owns(key, True))
        return requests.Award(holders=(own,), currency=currency.id, amount=request.share(own))

    def _mend(self, entry: Entry, mend: Mend) -> Told | None:
        root = root_of(self.visit, entry)
        about = self._tell(root, payload_of(root)) if self._may_see(root) else None
        if about is None:
            return None
        postings = self.ledger.postings(entry.id)
        details = tuple(self.effects(postings, name_each=len(postings) > 1))
        # Undos of undos alternate, so count back to the first entry that is not one.
        subject, said, undos = entry, payload_of(entry), 0
        while isinstance(said, Mend) and said.purpose == "undo":
            subject = self.ledger.get(said.target) or root
            said, undos = payload_of(subject), undos + 1
        line = about.headline
        if isinstance(said, Mend):
            line = self._revision(subject, said, root, about.headline)
        if undos and isinstance(said, Mend) and said.purpose == "correct":
            fate = "undone" if undos % 2 else "brought back"
            line = f"The correction of entry {root.id} is {fate}: {line.partition(': ')[2]}"
        elif undos:
            line = f"{'Undone' if undos % 2 else 'Brought back'}: {line}"
        return Told(line, details)

    def _revision(self, entry: Entry, mend: Mend, root: Entry, about: str) -> str:
        if mend.purpose == "correct":
            new = self._as_seen(mend.revisions[0].request)
            text = headline(self.rules, new, self.name_of) if new else about
            return f"Entry {root.id} is corrected: {text}"
        name, creation = self.name_of(root.subjects[0]), payload_of(root)
        if mend.purpose == "rebuild" or not isinstance(creation, requests.Create):
            return f"{name} is rebuilt under today's rules"
        if root.id not in self._draftings:
            self._draftings[root.id] = Drafting(self.visit, root, creation)
        before, after = map(self._draftings[root.id].as_of, (entry.id - 1, entry.id))
        return redraft_headline(self.rules, name, before or creation, after or creation)

    def _roll(self, result: CheckResult) -> RollView:
        check = self.rules.checks.get(result.check)
        outcome = check.outcomes.get(result.outcome) if check else None
        return RollView(
            name=self.name_of(result.holder),
            track=self.rules.tracks.name_of(result.track),
            outcome=outcome.name if outcome else result.outcome,
            result=result,
        )

    def _checks(self, checks: payloads.Checks) -> Told:
        rolls = tuple(self._roll(each) for each in checks.results if self._knows(each.holder))
        if len(rolls) == 1:
            return Told(f"{rolls[0].name} rolls {rolls[0].track}: {rolls[0].outcome}", rolls=rolls)
        return Told(f"{listed(each.name for each in rolls)} roll {rolls[0].track}", rolls=rolls)

    def _contest(self, contest: payloads.Contest) -> Told:
        sides = (contest.actor, contest.opponent)
        first, second = (self.name_of(side.holder) for side in sides)
        text = {
            "actor": f"{first} wins a contest against {second}",
            "opponent": f"{first} loses a contest to {second}",
            "nobody": f"{first} and {second} tie in a contest",
        }[contest.winner]
        rolls = (self._roll(side) for side in sides if self._knows(side.holder))
        # In a contest only the comparison counts, so neither side has an outcome of its own.
        rolls_only = tuple(replace(roll, outcome="") for roll in rolls)
        winner = {"actor": first, "opponent": second}.get(contest.winner, "")
        return Told(text if first != SOMEONE else f"S{text[1:]}", rolls=rolls_only, winner=winner)

    def _dismissal(self, entry: Entry, name: str) -> Told | None:
        asked = self.ledger.get(entry.answers)
        payload = payload_of(asked) if asked and self._may_see(asked) else None
        if not isinstance(payload, payloads.Awaited):
            return None
        wanted = what_is_wanted(self.rules, payload)
        if isinstance(payload, payloads.Call):
            return Told(f"{name} need not roll {wanted}")
        if entry.actor:
            return Told(f"{name} no longer asks for {wanted}")
        return Told(f"The GM declines {name}'s request for {wanted}")


def _corrects(payload: Payload) -> str:
    if isinstance(payload, requests.Award | requests.ChangeScore | requests.Adjust):
        return "amount"
    if isinstance(payload, requests.Buy | requests.Give):
        return "amount" if isinstance(payload, requests.Buy) and payload.pay else "step"
    return ""

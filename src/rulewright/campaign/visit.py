"""Who is asking, what they may see and do, and the one way that an entry gets written."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from rulewright.campaign.campaign import Campaign
from rulewright.campaign.payloads import Payload, new_entry
from rulewright.errors import MOST_SUGGESTED, Refused, suggestion
from rulewright.rules import Ruleset, fold
from rulewright.sheet import Account, Particular, Posting, Sheet, decide
from rulewright.sheet.gear import STASH
from rulewright.sheet.holdings import BOUGHT, Role
from rulewright.sheet.input_validation import clean_name, clean_reason
from rulewright.sheet.requests import Buy, BuyPlan, MayRoll, Request
from rulewright.sheet.timelines import Mend
from rulewright.sheet.wording import listed
from rulewright.store import Seat, Visibility

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_is_in_use_case = ContextVar("is_in_use_case", default=False)


class Forbidden(Refused):
    """This viewer may not do that."""


class NotFound(Refused):
    """It does not exist, or this viewer must not learn that it does."""


@dataclass(frozen=True)
class Holder:
    id: str
    name: str
    kind: str
    finished: bool
    retired: bool
    hidden: bool
    seat: str
    npc: bool = False

    @property
    def in_party(self) -> bool:
        """Whether it is among "everyone", in an award, a call or a rest."""
        return self.finished and not (self.npc or self.hidden or self.retired)


@dataclass(frozen=True)
class Receipt:
    entry: int
    holder: str = ""
    remarks: tuple[str, ...] = ()
    repeated: bool = False
    """The same key was sent before, and nothing was written this time."""


ON_THE_ROSTER = (
    Particular.NAME,
    Particular.KIND,
    Particular.FINISHED,
    Particular.RETIRED,
    Particular.HIDDEN,
    Particular.SEAT,
    Particular.ROLE,
)


@dataclass(frozen=True)
class Visit:
    """Without a seat, it is the GM. A write with a `key` happens once, however often it is sent."""

    campaign: Campaign
    seat: Seat | None = None
    key: str | None = None

    @property
    def is_gm(self) -> bool:
        return self.seat is None

    @property
    def actor(self) -> str:
        return self.seat.id if self.seat else ""

    @property
    def rules(self) -> Ruleset:
        return self.campaign.rules

    @property
    def stored_key(self) -> str | None:
        """One seat's keys can never collide with another's."""
        return f"{self.actor}:{clean_name(self.key, 'A key')}" if self.key else None

    def must_be_gm(self) -> None:
        if not self.is_gm:
            raise Forbidden("Only the GM can do that.")

    def everyone(self) -> dict[str, Holder]:
        """Unfiltered: for this package's own decisions, never for a page."""
        return dict(self.campaign.database.shared("everyone", self._read_everyone))

    def _read_everyone(self) -> dict[str, Holder]:
        holders = [self.holder_from(key, facts) for key, facts in self._roster().items()]
        return {holder.id: holder for holder in sorted(holders, key=lambda each: fold(each.name))}

    def holder_from(self, key: str, facts: Mapping[Particular, str]) -> Holder:
        return Holder(
            id=key,
            name=facts.get(Particular.NAME, ""),
            kind=facts.get(Particular.KIND, ""),
            finished=Particular.FINISHED in facts,
            retired=Particular.RETIRED in facts,
            hidden=Particular.HIDDEN in facts,
            seat=facts.get(Particular.SEAT, ""),
            npc=self._is_npc(key, facts),
        )

    def _is_npc(self, key: str, facts: Mapping[Particular, str]) -> bool:
        """Never a player's character. Unless the GM has said, one that is hidden or was made so."""
        if Particular.SEAT in facts:
            return False
        if Particular.ROLE in facts:
            return facts[Particular.ROLE] == Role.NPC
        return Particular.HIDDEN in facts or self.campaign.ledger.began_hidden(key)

    def _roster(self) -> dict[str, dict[Particular, str]]:
        return self.campaign.ledger.particulars(ON_THE_ROSTER)

    def owns(self, holder: Holder) -> bool:
        return self.is_gm or (holder.seat == self.actor and not holder.hidden)

    def holders(self) -> list[Holder]:
        """Those whose sheets this viewer may open, by name."""
        return [holder for holder in self.everyone().values() if self.owns(holder)]

    def in_play(self) -> list[Holder]:
        return [holder for holder in self.holders() if not holder.retired]

    def party(self) -> list[Holder]:
        """The party's members whom this viewer may open. A town is no member."""
        kind = self.rules.default_kind.id
        return [holder for holder in self.holders() if holder.in_party and holder.kind == kind]

    def holder(self, key: str) -> Holder:
        holder = self.everyone().get(key)
        if holder is None or not self.owns(holder):
            raise NotFound("There is no such character.")
        return holder

    def active_holder(self, key: str) -> Holder:
        holder = self.holder(key)
        if holder.retired:
            raise Refused(f"{holder.name} is retired. The GM can bring them back.")
        return holder

    def find(self, name: str) -> Holder:
        """By name, in any letter case, or by any start of a name that fits only one."""
        holders, wanted = self.holders(), fold(name)
        found = [holder for holder in holders if fold(holder.name) == wanted]
        if not found and wanted:
            found = [holder for holder in holders if fold(holder.name).startswith(wanted)]
            if len(found) > 1:
                names = listed((each.name for each in found[:MOST_SUGGESTED]), "or")
                raise Refused(f"{name} fits more than one character, such as {names}.")
        if not found:
            hint = suggestion(name, (holder.name for holder in holders))
            raise NotFound(f"There is no character called {name[:100]}.{hint}")
        if len(found) > 1:
            raise Refused(f"Two characters are called {found[0].name}. Rename one in the web app.")
        return found[0]

    def namesake(self, name: str, own: str = "") -> Holder | None:
        """To refuse a player a hidden character's name would give that character away."""
        known = (each for each in self.everyone().values() if self.is_gm or not each.hidden)
        return next((e for e in known if e.id != own and fold(e.name) == fold(name)), None)

    def stash(self) -> Sheet:
        """It is on no roster, but its gear and money are read as a sheet's are."""
        return Sheet(self.rules, self.campaign.ledger.holdings(STASH))

    def sheet(self, holder: Holder, explaining: bool = False) -> Sheet:
        """Unfiltered, like `everyone`."""
        return Sheet(self.rules, self.campaign.ledger.holdings(holder.id), explaining)

    def submit(
        self,
        request: Request,
        why: str = "",
        visibility: Visibility = Visibility.OWNERS,
        answers: int | None = None,
        in_play: bool = False,
    ) -> Receipt:
        """Decides a request under today's rules, and appends it with its postings.

        A purchase that is made `in_play` takes the days that its training does.
        """
        rules, postings = self.rules, {}
        reasons: list[str] = []
        remarks: list[str] = []
        for holder in request.holders:
            before = self.campaign.ledger.holdings(holder)
            try:
                decision = decide(rules, before, request, holder)
            except Refused as refusal:
                reasons += refusal.reasons
                continue
            postings[holder] = decision.after.since(before)
            remarks += decision.remarks
            if isinstance(request, MayRoll):
                request = request.model_copy(update={"rolled": decision.rolled})
        if reasons:
            raise Refused(*reasons)
        if in_play and isinstance(request, Buy | BuyPlan):
            days = _training_days(rules, postings[request.holder])
            if days and self.everyone()[request.holder].in_party:
                request = request.model_copy(update={"days": {request.holder: days}})
        entry = self.append(request, request.holders, visibility, why, answers, postings, True)
        return Receipt(entry, request.holders[0], tuple(remarks))

    def append(
        self,
        payload: Payload,
        subjects: Sequence[str],
        visibility: Visibility,
        why: str = "",
        answers: int | None = None,
        postings: Mapping[str, Sequence[Posting]] | None = None,
        bears: bool = False,
        rules: Ruleset | None = None,
    ) -> int:
        known = self.everyone()
        # What the hidden do stays secret, even after they are revealed.
        mends_public = isinstance(payload, Mend) and visibility is Visibility.TABLE
        is_hidden = subjects and all(key in known and known[key].hidden for key in subjects)
        if is_hidden and not mends_public:
            visibility = Visibility.GM
        entry = new_entry(
            payload,
            rules=(rules or self.rules).hash,
            visibility=visibility,
            subjects=subjects,
            postings=postings,
            bears=bears,
            actor=self.actor,
            key=self.stored_key,
            why=clean_reason(why),
            answers=answers,
        )
        return self.campaign.ledger.append(entry)


def _training_days(rules: Ruleset, postings: Sequence[Posting]) -> int:
    bought = (e for e in postings if e.account is Account.STEP and e.source == BOUGHT)
    return sum(rules.ladder_of(rules.tracks[e.item]).training_days for e in bought if e.amount > 0)


def writes(
    use_case: Callable[Concatenate[Visit, Arguments], Receipt],
) -> Callable[Concatenate[Visit, Arguments], Receipt]:
    """Authorising, deciding and appending happen in one transaction, and once for each key."""

    @wraps(use_case)
    def run(visit: Visit, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Receipt:
        campaign = visit.campaign
        with campaign.database.writing():
            seat = campaign.seats.get(visit.actor) if visit.seat else None
            if visit.seat and (seat is None or seat.revoked):
                raise Forbidden("The GM has taken this seat back.")
            earlier = campaign.ledger.by_key(visit.stored_key) if visit.stored_key else None
            if earlier:
                return Receipt(earlier.id, next(iter(earlier.subjects), ""), repeated=True)
            is_within_another = _is_in_use_case.get()
            token = _is_in_use_case.set(True)
            try:
                receipt = use_case(visit, *args, **kwargs)
                if not (is_within_another or receipt.repeated):
                    _follow_in_fight(campaign, receipt)
            finally:
                _is_in_use_case.reset(token)
            return receipt

    return run


def _follow_in_fight(campaign: Campaign, receipt: Receipt) -> None:
    entry = campaign.ledger.get(receipt.entry)
    if entry and entry.bears and campaign.ledger.latest_standing("fight"):
        # Fights are built on this module, and are slow to import.
        from rulewright.campaign.fights.sheet_endings import follow

        follow(Visit(campaign), entry)


def reads(
    use_case: Callable[Concatenate[Visit, Arguments], Result],
) -> Callable[Concatenate[Visit, Arguments], Result]:
    """The whole answer comes from one moment of the ledger."""

    @wraps(use_case)
    def run(visit: Visit, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with visit.campaign.database.reading():
            return use_case(visit, *args, **kwargs)

    return run

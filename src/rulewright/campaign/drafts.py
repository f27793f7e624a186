"""What the creation page offers: scores to roll or type, and things to pick."""

from dataclasses import dataclass

from rulewright import dice
from rulewright.campaign.visit import Visit, reads
from rulewright.errors import Refused
from rulewright.formula import parse_roll
from rulewright.rules import Group, Kind, Ladder, Pick, Ruleset, Score, Track, Trait
from rulewright.sheet import Account, Holdings, Sheet
from rulewright.sheet.change import Change
from rulewright.sheet.creation import create, picked_from
from rulewright.sheet.grants import settle
from rulewright.sheet.keys import Makings, typed_scores
from rulewright.sheet.wording import effects


@dataclass(frozen=True)
class Option:
    part: Track | Trait
    picked: bool
    brings: tuple[str, ...]


@dataclass(frozen=True)
class PickView:
    family: Ladder | Group
    pick: Pick
    options: tuple[Option, ...]


@dataclass(frozen=True)
class DraftForm:
    kind: Kind
    scores: tuple[tuple[Score, int], ...]
    picks: tuple[PickView, ...]


@reads
def draft_form(visit: Visit, kind: str = "", holder: str = "") -> DraftForm:
    """Blank for a kind, or filled in as a holder's draft stands."""
    rules = visit.rules
    sheet = visit.sheet(visit.holder(holder)) if holder else Sheet(rules, Holdings())
    found = rules.kinds.find(sheet.kind or kind) if sheet.kind or kind else rules.default_kind
    picks = []
    for family, pick in rules.picks(found.id):
        picked = picked_from(sheet, family)
        options = (
            Option(part, part.id in picked, _brings(rules, found, family, part, visit.is_gm))
            for part in rules.members(family)
        )
        picks.append(PickView(family, pick, tuple(options)))
    scores = ((score, sheet.original_score(score)) for score in typed_scores(rules, found.id))
    return DraftForm(found, tuple(scores), tuple(picks))


def roll_scores(visit: Visit, kind: str) -> dict[str, dice.Roll]:
    """Rolls for the form. They are no entry: the player arranges them, and then saves."""
    scores = typed_scores(visit.rules, visit.rules.kinds.find(kind).id)
    rng = visit.campaign.rng
    return {score.id: dice.roll(parse_roll(score.roll), rng) for score in scores if score.roll}


def _brings(
    rules: Ruleset, kind: Kind, family: Ladder | Group, part: Track | Trait, secrets: bool
) -> tuple[str, ...]:
    """What a bare sheet gains by this one pick, and the dice that it would roll."""
    bare, picked = (Change(rules, Holdings(), quoting=True) for _ in range(2))
    try:
        for change, keys in ((bare, ()), (picked, (part.id,))):
            create(change, Makings(kind, {}, {family.id: keys}).request("", "", ""))
            settle(change)
    except Refused:
        return ()
    itself = (Account.STEP if isinstance(part, Track) else Account.TRAIT, part.id)
    postings = picked.holdings.since(bare.holdings)
    gains = effects(rules, (p for p in postings if (p.account, p.item) != itself), secrets)
    return (*gains, *(remark for remark in picked.remarks if remark not in bare.remarks))

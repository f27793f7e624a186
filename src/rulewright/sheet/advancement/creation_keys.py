"""Reads the KEY=VALUE pairs of creation, as a command line, a form or an example gives them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from rulewright import dice
from rulewright.errors import Refused
from rulewright.formula import parse_roll
from rulewright.rules import Catalog, Group, Kind, Ladder, Part, Ruleset, Score, fold
from rulewright.rules.cells import band_of
from rulewright.sheet.requests import Create

ROLL = "roll"


@dataclass
class Makings:
    """The ids and numbers that some pairs stand for."""

    kind: Kind
    scores: dict[str, int] = field(default_factory=dict)
    picks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    """Of scores that were taken as typed, though they look like slips."""

    def request(self, holder: str, name: str, seed: str) -> Create:
        return Create(
            holder=holder,
            name=name,
            holder_kind=self.kind.id,
            seed=seed,
            scores=self.scores,
            picks={family: picked for family, picked in self.picks.items() if picked},
        )


def typed_scores(rules: Ruleset, kind: str) -> list[Score]:
    scores = (score for score in rules.scores.values() if score.kind == kind)
    return [score for score in scores if score.point_buy or not score.track]


def read_keys(
    rules: Ruleset, pairs: Iterable[tuple[str, str]], rng: Random, kind: str = ""
) -> Makings:
    """An empty value picks nothing, and "roll" rolls a score or a chart."""
    pairs = [(key, value.strip()) for key, value in pairs]
    kinds = [value for key, value in pairs if fold(key) == "kind"] or [kind]
    makings = Makings(rules.kinds.find(kinds[-1]) if kinds[-1] else rules.default_kind)
    scores = [score for score in rules.scores.values() if score.kind == makings.kind.id]
    families = [family for family, _ in rules.picks(makings.kind.id)]
    keys = Catalog[Part]("key", [*families, *scores])
    reasons: list[str] = []
    for key, value in pairs:
        try:
            part = None if fold(key) == "kind" else keys.find(key)
            if isinstance(part, Score):
                _read_score(makings, part, value, rng)
            elif isinstance(part, Ladder | Group):
                _read_pick(makings, rules, part, value, rng)
        except Refused as refusal:
            reasons += refusal.reasons
    if reasons:
        raise Refused(*reasons)
    return makings


def _read_score(makings: Makings, score: Score, value: str, rng: Random) -> None:
    if score.id in makings.scores:
        raise Refused(f"{score.name} is given twice.")
    if fold(value) == ROLL and score.roll:
        thrown = dice.roll(parse_roll(score.roll), rng)
        makings.scores[score.id] = thrown.total
        makings.remarks.append(f"{score.name} is {thrown.total}: {thrown.text}.")
    elif re.fullmatch(r"[+-]?\d{1,9}", value):
        makings.scores[score.id] = number = int(value)
        if score.roll and not dice.possible(parse_roll(score.roll), number):
            makings.cautions.append(f"{score.name} is {number}, which its dice cannot roll.")
    elif value:
        raise Refused(f"{score.name} must be a whole number, not {value[:40]}.")


def _read_pick(
    makings: Makings, rules: Ruleset, family: Ladder | Group, value: str, rng: Random
) -> None:
    picked = makings.picks.setdefault(family.id, ())
    members = Catalog[Part](family.name.lower(), rules.members(family))
    if isinstance(family, Group) and family.pick and family.pick.roll and fold(value) == ROLL:
        thrown = dice.roll(parse_roll(family.pick.roll), rng)
        rows = [(trait, band_of(trait.on)) for trait in rules.traits_in(family)]
        row = next((trait for trait, band in rows if band and thrown.total in band), None)
        if row is None:
            raise Refused(f"The {family.name} chart has no row for {thrown.total}.")
        makings.remarks.append(f"{family.name}: {thrown.text} gives {row.name}.")
        value = row.name
    if not value or (fold(value) == "none" and not members.match(value)):
        return
    member = members.find(value)
    if member.id not in picked:
        makings.picks[family.id] = (*picked, member.id)

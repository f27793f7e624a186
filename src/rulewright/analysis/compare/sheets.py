"""Two builds under one set of rules, and two sets of rules on the same builds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rulewright.analysis.audit.findings import attempt_on
from rulewright.analysis.models import models, with_step
from rulewright.analysis.tables import Cell, Chance, Row, Table
from rulewright.analysis.watch import Watch
from rulewright.formula import NEVER, Value, show
from rulewright.play.contests import contest_odds
from rulewright.rules import Ruleset, Track
from rulewright.sheet import Sheet
from rulewright.sheet.prices import price_of
from rulewright.sheet.wording import listed, step_name, track_at

Facts = dict[str, Cell | Chance]


def compare_builds(
    one: Sheet, other: Sheet, secrets: bool = True, watch: Watch | None = None
) -> list[Table]:
    """Over the tracks that either holds. Without `secrets`, secret currencies are left out."""
    pair, rules = (one, other), one.rules
    tracks = rules.tracks.in_order({track.id for sheet in pair for track in sheet.tracks})
    chances: list[Row] = []
    contests: list[Row] = []
    for track, _ in (watch or Watch()).each(tracks):
        mine, theirs = (attempt_on(sheet, track) for sheet in pair)
        if mine or theirs:
            odds = (Chance(each.odds.success) if each else None for each in (mine, theirs))
            chances.append((track.name, *odds))
        if mine and theirs:
            wins = contest_odds(mine, theirs)
            contests.append((track.name, Chance(wins["actor"]), Chance(wins["opponent"])))
    names = (one.name, other.name)
    steps = [dict(_steps(sheet, tracks)) for sheet in pair]
    figures = [dict(_figures(sheet, secrets)) for sheet in pair]
    tables = [
        Table("Chance of success", ("Track", *names), tuple(chances), "bars", "%"),
        Table("Contests won", ("Track", *names), tuple(contests), "bars", "%", f"{one.name} acts."),
        Table("Steps", ("Track", *names), _side_by_side(*steps)),
        Table("Scores, values and purse", ("Figure", *names), _side_by_side(*figures)),
    ]
    return [table for table in tables if table.rows]


def compare_rules(
    old: Ruleset,
    new: Ruleset,
    party: Sequence[Sheet] = (),
    watch: Watch | None = None,
    names: tuple[str, str] | None = None,
) -> list[Table]:
    """Only what differs: for plain holders at every step, and for each of `party` as it stands.

    With no tables, no price, chance or value that was tried has changed.
    """
    names = names or (old.name, new.name)
    if names[0] == names[1]:
        names = ("Before", "After")
    before, after = ({model.name: model.sheet for model in models(each)} for each in (old, new))
    shared = [name for name in before if name in after]
    changes: dict[str, dict[Row, list[str]]] = {}
    for name, part in (watch or Watch()).each(shared):
        facts = [_every_step(sheets[name], part.quiet()) for sheets in (before, after)]
        for title in facts[0]:
            common = facts[0][title].keys() & facts[1][title].keys()
            for row in _differing(facts[0][title], facts[1][title]):
                if row[0] in common:
                    changes.setdefault(title, {}).setdefault(row, []).append(name)
    tables = [Table("Parts", ("Part", *names), _differing(_parts(old), _parts(new)))]
    for title, found in changes.items():
        rows = tuple((_for(what, who, shared), *rest) for (what, *rest), who in found.items())
        if title == "Values":
            tables.append(Table(title, ("What", *names), rows))
        else:
            unit = "%" if title == "Chances" else "price"
            tables.append(Table(title, ("What", *names), rows, "bars", unit))
    for sheet in party:
        today = (_as_it_stands(Sheet(rules, sheet.holdings)) for rules in (old, new))
        tables.append(Table(sheet.name, ("Figure", *names), _differing(*today)))
    return [table for table in tables if table.rows]


def _for(what: Cell | Chance, who: list[str], everyone: list[str]) -> str:
    return str(what) if who == everyone else f"{what} ({listed(who)})"


def _side_by_side(one: Facts, other: Facts) -> tuple[Row, ...]:
    return tuple((key, one.get(key), other.get(key)) for key in one | other)


def _differing(one: Facts, other: Facts) -> tuple[Row, ...]:
    return tuple(row for row in _side_by_side(one, other) if row[1] != row[2])


def _cell(value: Value) -> Cell:
    if value is None or (isinstance(value, int | Fraction) and not isinstance(value, bool)):
        return value
    return show(value)


def _parts(rules: Ruleset) -> Facts:
    parts: Facts = {each.name: "on" if each.on else "off" for each in rules.rulings.values()}
    for catalog in (rules.scores, rules.values, rules.currencies, rules.tracks, rules.traits):
        parts |= {f"{part.name} ({catalog.noun})": "present" for part in catalog.values()}
    for ladder in rules.ladders.values():
        parts[f"Steps of {ladder.name}"] = ", ".join(step.name for step in ladder.steps.values())
        parts[f"{ladder.name} is for sale"] = "yes" if ladder.for_sale else "no"
    return parts


def _figures(sheet: Sheet, secrets: bool = True) -> Iterator[tuple[str, Cell | Chance]]:
    rules = sheet.rules
    for score in rules.scores.values():
        if score.kind == sheet.kind:
            yield score.name, _cell(sheet.score(score).value)
    for value in rules.values.values():
        if value.shown and value.kind == sheet.kind:
            yield value.name, _cell(sheet.value(value).value)
    for currency in rules.currencies.values():
        is_over = currency.stands_in_for and sheet.finished
        if currency.kind == sheet.kind and not is_over and (secrets or not currency.secret):
            yield currency.name, sheet.balance(currency.id)


def _steps(sheet: Sheet, tracks: Sequence[Track]) -> Iterator[tuple[str, Cell | Chance]]:
    for track in tracks:
        if step := sheet.step(track):
            yield track.name, step_name(sheet.rules.ladder_of(track), step)
            yield from _values(sheet, track, track.name)


def _values(sheet: Sheet, track: Track, label: str) -> Iterator[tuple[str, Cell | Chance]]:
    for value in sheet.rules.ladder_of(track).values.values():
        if value.shown and (cell := _cell(sheet.track_value(track, value).value)) is not None:
            yield f"{label}: {value.name}", cell


def _outcomes(sheet: Sheet, track: Track, label: str) -> Iterator[tuple[str, Cell | Chance]]:
    if attempt := attempt_on(sheet, track):
        for key, chance in attempt.odds.outcomes.items():
            yield f"{label}: {attempt.check.outcomes[key].name}", Chance(chance)


def _price(sheet: Sheet, track: Track) -> Cell:
    """Of the next step."""
    ahead, ladder = sheet.steps_ahead(track), sheet.rules.ladder_of(track)
    if not (ahead and ladder.currency and ladder.for_sale):
        return None
    price = price_of(sheet, track, ahead[0]).value
    return "never" if price is NEVER else _cell(price)


def _as_it_stands(sheet: Sheet) -> Facts:
    facts: Facts = dict(_figures(sheet)) | dict(_steps(sheet, sheet.tracks))
    for track in sheet.tracks:
        facts |= _outcomes(sheet, track, track.name)
        facts[f"{track.name}: next step"] = _price(sheet, track)
    return facts


def _every_step(start: Sheet, watch: Watch) -> dict[str, Facts]:
    rules = start.rules
    prices: Facts = {}
    chances: Facts = {}
    values: Facts = dict(_figures(start))
    for track in rules.tracks.values():
        watch.check()
        ladder = rules.ladder_of(track)
        if ladder.kind != start.kind or (ladder.pick and not start.step(track)):
            continue
        sheet = start if ladder.pick else with_step(start, track, None)
        for step in sheet.steps_ahead(track):
            label = track_at(rules, track, step)
            prices[label] = _price(sheet, track)
            sheet = with_step(sheet, track, step)
            chances |= _outcomes(sheet, track, label)
            values |= _values(sheet, track, label)
            if ladder.pick:
                values |= {f"{label}: {name}": cell for name, cell in _figures(sheet)}
    return {"Price of a step": prices, "Chances": chances, "Values": values}

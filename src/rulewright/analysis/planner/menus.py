"""Goals to pick from lists, each written as it would be typed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from rulewright.analysis.planner.goals import Goal, read_goals
from rulewright.analysis.planner.market import Market
from rulewright.errors import Refused
from rulewright.rules import Part, Track, fold
from rulewright.sheet import Sheet
from rulewright.sheet.wording import signed, step_name

CHANCES = (25, 50, 60, 70, 75, 80, 90, 95)
NUMBERS_OFFERED = 6


@dataclass(frozen=True)
class Aims:
    heading: str
    now: str
    goals: dict[str, str]
    """By its label, each goal."""


def raisable(sheet: Sheet, secrets: bool) -> dict[str, list[Track]]:
    """By ladder, the tracks that this viewer's purchases could raise."""
    market, rules = Market(sheet, secrets), sheet.rules
    found = {}
    for ladder in rules.ladders.values():
        # A draft plans for what it may buy once it is finished, too.
        waits = ladder.after_creation and ladder.kind == sheet.kind and not sheet.finished
        tracks = [
            track
            for track in rules.tracks_on(ladder)
            if (market.ahead(track.id) or waits) and (sheet.step(track) or not ladder.pick)
        ]
        found[ladder.plural] = sorted(tracks, key=lambda track: fold(track.name))
    return {heading: tracks for heading, tracks in found.items() if tracks}


def subjects(sheet: Sheet, secrets: bool) -> dict[str, list[Part]]:
    """Under headings, all that a goal may be about."""
    rules, tracks = sheet.rules, raisable(sheet, secrets)
    held = [track for each in tracks.values() for track in each if sheet.step(track)]
    found: dict[str, list[Part]] = {"On the sheet": [*held]}
    found |= {heading: [t for t in each if not sheet.step(t)] for heading, each in tracks.items()}
    found["Scores"] = [each for each in rules.scores.values() if each.kind == sheet.kind]
    found["Values"] = [
        value
        for value in rules.values.values()
        if value.kind == sheet.kind
        and value.shown
        and Goal(about="value", part=value.id).figure(sheet) is not None
    ]
    return found


def aims(sheet: Sheet, subject: str, secrets: bool) -> list[Aims]:
    """The goals just ahead of where the sheet stands."""
    rules = sheet.rules
    if track := rules.tracks.match(subject):
        return [each for each in _for_track(sheet, track, secrets) if each.goals]
    (goal,) = read_goals(sheet, [f"{subject}>=0"], secrets)
    found = [_numbers(sheet, goal, "At least", subject, 1)]
    # The rules do not say which way is better for a value.
    if goal.about == "value":
        found.append(_numbers(sheet, goal, "At most", subject, -1))
    return found


def _for_track(sheet: Sheet, track: Track, secrets: bool) -> Iterator[Aims]:
    ladder, name = sheet.rules.ladder_of(track), track.name
    steps = {step.name: f"{name}>={step.name}" for step in sheet.steps_ahead(track)}
    yield Aims(ladder.step_name or "Step", step_name(ladder, sheet.step(track)), steps)
    if check := sheet.rules.check_of(track):
        chance = Goal(about="chance", track=track.id)
        now = chance.figure(sheet) or 0
        higher = {f"{n}%": f"{name}>={n}%" for n in CHANCES if Fraction(n, 100) > now}
        yield Aims("Chance of success", chance.standing(sheet), higher)
        if check.better == "high":
            yield _numbers(sheet, Goal(about="modifier", track=track.id), "Modifier", name, 1)
    for value in ladder.values.values():
        goal = Goal(about="value", track=track.id, part=value.id)
        with suppress(Refused):
            if value.shown and goal.figure(sheet) is not None:
                yield _numbers(sheet, goal, value.name, f"{name}.{value.id}", 1)


def _numbers(sheet: Sheet, goal: Goal, heading: str, name: str, way: int) -> Aims:
    now = int(goal.figure(sheet) or 0)
    numbers = [now + way * gain for gain in range(1, NUMBERS_OFFERED + 1)]
    labels = map(signed if goal.about == "modifier" else str, numbers)
    sign = ">=" if way > 0 else "<="
    return Aims(heading, goal.standing(sheet), {label: name + sign + label for label in labels})

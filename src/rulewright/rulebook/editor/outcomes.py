"""The order of a check's outcomes, and those that the order keeps from ever happening."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from rulewright.errors import Refused
from rulewright.rulebook.editor.samples import attempts, richest_attempt, sample_sheet
from rulewright.rules import Check, Ruleset
from rulewright.rules.edits import Keys
from rulewright.rules.schema import Outcome
from rulewright.sheet.checks.attempts import Attempt
from rulewright.sheet.wording import listed

ROLLS_TRIED = 3
WAYS_TRIED = 400


def placed(rules: Ruleset, check: Check, order: Sequence[str]) -> dict[Keys, object]:
    """The `before` of each outcome that gives this order. One that is not in the file is new."""
    written = [key for key in rules.book.checks[check.id].outcomes if key in order]
    written += [key for key in order if key not in written]
    settled = list(order[-1:])
    for key in reversed(order[:-1]):
        if written.index(key) < written.index(settled[-1]):
            settled.append(key)
    before: dict[str, str | None] = dict.fromkeys(settled)
    for key in written:
        if key not in before:
            before[key] = next(each for each in order[order.index(key) :] if each in before)
    path = ("checks", check.id, "outcomes")
    now = {key: each.before or None for key, each in check.outcomes.items()}
    return {(*path, key, "before"): each for key, each in before.items() if each != now.get(key)}


def moved(rules: Ruleset, check: Check, key: str, before: str) -> dict[Keys, object]:
    """Without `before`, it goes last."""
    order = [each for each in check.outcomes if each != key]
    order.insert(order.index(before) if before in order else len(order), key)
    return placed(rules, check, order)


def first_condition(rules: Ruleset, check: Check, is_good: bool = True) -> tuple[str, bool]:
    """For a new outcome: the best or worst roll that no other depends on, and if it succeeds."""
    with suppress(Refused):
        if attempt := richest_attempt(sample_sheet(rules), check):
            is_high = (check.better == "high") == is_good
            ways = sorted(attempt.odds.ways, key=lambda each: each.roll, reverse=is_high)
            for way in ways:
                is_spare = any(e.outcome == way.outcome and e.roll != way.roll for e in ways)
                if is_spare and way.chance >= Fraction(1, 250):
                    return f"roll == {way.roll}", check.outcomes[way.outcome].success
    return "roll == 1", False


def chance_of(attempt: Attempt, key: str, condition: str) -> tuple[Fraction, list[str]]:
    """With this condition: its chance, and the names of the outcomes that take rolls from it."""
    sheet, order = attempt.sheet, list(attempt.check.outcomes)
    earlier = [attempt.check.outcomes[each] for each in order[: order.index(key)]]
    chance, takers = Fraction(0), dict[str, None]()
    for way in attempt.odds.ways:
        local = attempt.worked_out(way.roll, way.counts)[1]
        if sheet.holds(condition, local):
            if taker := next((each for each in earlier if sheet.holds(each.when, local)), None):
                takers[taker.name] = None
            else:
                chance += way.chance
    return chance, list(takers)


@lru_cache(maxsize=8)
def hidden_outcomes(rules: Ruleset) -> dict[tuple[str, str], str]:
    """By check and outcome, a warning for each that loses every roll, or spoils the best."""
    found: dict[tuple[str, str], str] = {}
    for check in rules.checks.values():
        with suppress(Refused):
            found |= dict(_hidden(rules, check))
    return found


def _hidden(rules: Ruleset, check: Check) -> Iterator[tuple[tuple[str, str], str]]:
    unseen = dict[str, dict[str, None]]((key, {}) for key in check.outcomes)
    for attempt in _trials(rules, check):
        if spoiler := _spoils_best_roll(attempt):
            said = f"In {check.name}, the best rolls come to “{spoiler.name}”, and so they fail."
            yield (check.id, spoiler.id), f"{said} Should it count as a success?"
        for way in attempt.odds.ways:
            unseen.pop(way.outcome, None)
        for key, takers in unseen.items():
            condition = check.outcomes[key].when or "true"
            takers |= dict.fromkeys(chance_of(attempt, key, condition)[1])
        if not unseen:
            return
    for key, takers in unseen.items():
        if takers:
            name, others = check.outcomes[key].name, listed([f"“{each}”" for each in takers])
            said = f"In {check.name}, “{name}” never happens: its rolls all go to {others} first."
            yield (check.id, key), f"{said} Change its place, or its condition."


def _spoils_best_roll(attempt: Attempt) -> Outcome | None:
    """An outcome that is no success, and takes even the best total from one that is."""
    check, ways = attempt.check, attempt.odds.ways
    totals = {way.total for way in ways}
    best = max(totals) if check.better == "high" else min(totals)
    tops = [way for way in ways if way.total == best]
    # Of one or two totals, the best is nothing special.
    if len(totals) < 3 or any(check.outcomes[way.outcome].success for way in tops):
        return None
    local = attempt.worked_out(tops[0].roll, tops[0].counts)[1]
    successes = (each for each in check.outcomes.values() if each.success and each.when)
    is_robbed = any(attempt.sheet.holds(each.when, local) for each in successes)
    return check.outcomes[tops[0].outcome] if is_robbed else None


def _trials(rules: Ruleset, check: Check) -> Iterator[Attempt]:
    """Easy and hard rolls, without the check's options and with each."""
    for kind in rules.kinds:
        for plain in islice(attempts(sample_sheet(rules, kind), check), ROLLS_TRIED):
            rolls = [way.roll for way in plain.odds.ways]
            spread = max(rolls) - min(rolls) + 1
            mods = sorted({spread * quarter // 4 for quarter in range(-4, 5)}, key=abs)
            options = [[], *([each.name] for each in check.options.values())]
            for option, mod in ((option, mod) for option in options for mod in mods):
                with suppress(Refused):
                    attempt = Attempt(plain.sheet, plain.part, mod, None, option, is_late=True)
                    if mod == 0 or len(attempt.odds.ways) <= WAYS_TRIED:
                        yield attempt

"""Why goals cannot be met: buy all that bears on them, and see what stands in the way."""

from collections.abc import Iterator, Sequence

from rulewright.analysis.planner.dependency_tracking import Stat
from rulewright.analysis.planner.goals import Goal
from rulewright.analysis.planner.market import Market
from rulewright.analysis.planner.moves import moves_in, next_purchase, try_move
from rulewright.analysis.planner.search import MOST_TRIALS
from rulewright.analysis.planner.solver import Solver, for_goals
from rulewright.rules import Track
from rulewright.sheet import Sheet
from rulewright.sheet.advancement.gains import room_for
from rulewright.sheet.advancement.prices import currency_for
from rulewright.sheet.wording import GM, listed, track_at

MOST_CAUSES = 4


def why_impossible(solver: Solver, is_proved: bool) -> list[str]:
    """Without `is_proved`, the search only ran out of trials, and the reasons say so."""
    tabulation, goals = solver.tabulation, solver.task.goals
    if len(goals) > 1:
        alone = [for_goals(tabulation, [goal])[0] for goal in goals]
        found = [(each, each.solve(tabulation.watch.quiet())) for each in alone]
        if hopeless := [(each, result.is_proved) for each, result in found if not result.route]:
            return [reason for each in hopeless for reason in why_impossible(*each)]
    sheet, has_dice = _utmost(solver)
    causes = list(dict.fromkeys(_causes(tabulation.market, sheet, goals)))[:MOST_CAUSES]
    if has_dice and any(goal.about == "value" for goal in goals):
        causes.append("A plan does not count on dice that are still to be rolled.")
    names = listed(goal.text(sheet.rules) for goal in goals)
    verdict = f"{names} is out of reach for {sheet.name}."
    if len(goals) > 1:
        verdict = f"{names} can each be reached, but not together."
    elif goals[0].about != "step" and not goals[0].is_met(sheet):
        if sheet.holdings == tabulation.sheet.holdings:
            causes.insert(0, f"It is {goals[0].standing(sheet)}, and nothing on sale changes it.")
        else:
            causes.insert(0, f"With all that bears on it bought, it is {goals[0].standing(sheet)}.")
    if not is_proved:
        verdict = f"No plan for {names} was found in the limit of {MOST_TRIALS:,} trial purchases."
    return [" ".join([verdict, *causes])]


def _utmost(solver: Solver) -> tuple[Sheet, bool]:
    """The sheet once nothing more can be bought, and whether any dice were left unrolled."""
    market = solver.tabulation.market
    holdings, has_dice = market.sheet.holdings, False
    while True:
        solver.tabulation.watch.check()
        moves = moves_in(market, solver.reach.stats, holdings)
        outcomes = (try_move(market, holdings, move) for move in moves)
        outcome = next((each for each in outcomes if not each.barriers), None)
        if outcome is None:
            return Sheet(market.rules, holdings), has_dice
        holdings, has_dice = outcome.after, has_dice or outcome.has_dice


def _causes(market: Market, sheet: Sheet, goals: Sequence[Goal]) -> Iterator[str]:
    rules, reads = market.rules, set[Stat]()
    for goal in goals:
        if not goal.is_met(sheet):
            goal.is_met(market.spy(sheet.holdings, reads))
    named = {goal.track for goal in goals}
    for stat in sorted(reads, key=lambda each: (each.id not in named, each)):
        if stat.kind == "score":
            room = room_for(sheet, rules.scores[stat.id], 1, GM)
            yield from room.reasons
            if not room.reasons and market.moves(stat):
                yield f"Nothing more on sale raises {rules.scores.name_of(stat.id)}."
        elif stat.kind == "track":
            track = rules.tracks[stat.id]
            is_in_play = sheet.step(track) or market.moves(stat)
            if stat.id in named or is_in_play:
                yield from _stopped(market, sheet, track)


def _stopped(market: Market, sheet: Sheet, track: Track) -> Iterator[str]:
    move = next_purchase(sheet, track.id)
    currency = currency_for(sheet, track)
    if move is None:
        yield f"{track.name} can go no higher."
    elif currency and currency.secret and not market.secrets:
        yield f"Only the GM can raise {track.name}."
    else:
        outcome = try_move(market, sheet.holdings, move)
        step = track_at(sheet.rules, track, sheet.steps_ahead(track)[0])
        for barrier in outcome.barriers:
            if currency and barrier == outcome.shortfall:
                yield f"{sheet.name} cannot earn enough {currency.name} for {step}."
            else:
                yield f"{step}: {barrier}"

"""A fight, at any moment of the tracker's, as the kernel's world."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import groupby
from typing import Any

from rulewright.combat import arithmetic
from rulewright.combat.loop.records import Contender, Field
from rulewright.combat.simulator import kernel_records as k
from rulewright.combat.simulator import tasks
from rulewright.combat.simulator.pair_fight import ACTOR, OTHER, NoQuickForm, SheetState
from rulewright.combat.simulator.pair_outcomes import Bearing
from rulewright.combat.simulator.tables import Tables
from rulewright.combat.tracker import Fight, casting, fight_sheets, rounds
from rulewright.combat.tracker.state import NOBODY, AgendaStep


def world_of(tables: Tables) -> k.World:
    fight, combat, state = tables.fight, tables.fight.combat, tables.fight.state
    later = list(_later(tables))
    opening = [*later, *_opening(tables)]
    blows = sum(each.attacks + 1 for each in fight.fighters)
    effects = max(len(move.effects) for move in combat.moves.values())
    if len(opening) + blows * effects > k.MOST_WAITING:
        raise NoQuickForm
    field = fight.as_field()
    fighters = [_fighter(tables, each) for each in field.fighters]
    field.fighters = [*fighters, k.KernelFighter(place=field.fighter_count)]
    return k.World(
        **_parts_of(field),
        initiative_dice=tables.dice(combat.initiative_roll or "0"),
        counts_heads=fight_sheets.counts_heads(fight),
        draws_lots=not state.seed,
        first_round=state.round,
        last_round=combat.rounds,
        first_volley=state.volley if state.agenda else rounds.opens_with_volley(fight),
        opening=opening,
        opening_count=len(opening),
        first_later_count=len(later),
        later=[k.Waiting() for _ in range(k.MOST_WAITING)],
        lengths=[0] * (combat.rounds + 1),
        winners=[],
    )


def _parts_of(record: Field | Contender) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}


def _fighter(tables: Tables, start: Contender) -> k.KernelFighter:
    fight, who = tables.fight, start.place
    fighter, stance, tactic = fight.fighters[who], fight.stance(who), fight.tactic(who)
    _must_be_usual(fight, who)
    heads = fight.heads(who) if fight_sheets.counts_heads(fight) else (0, 0)
    own = SheetState(tables.kinds[who], stance.hit_points, fighter.hit_points, stance.since, heads)
    start.sheet = tables.sheet_number(own)
    sheet_class = (start.sheet & k.CLASS_MASK) >> k.CLASS_SHIFT
    start.state = tables.state_number(Bearing.of(fight, who), sheet_class)
    uses = any(key not in fight.combat.moves for key in tactic.moves)
    uses |= bool(tactic.casts and casting.spells(fight, who))
    uses |= bool(stance.deed and stance.deed.kind == "use")
    is_picky = any(move.action and move.needs != "nothing" for move in fight.combat.moves.values())
    return k.KernelFighter(
        **_parts_of(start),
        start=start,
        first_partner=fight.partner_of(who),
        looks=bool(uses or is_picky or tactic.moves or stance.deed),
        watches=(~k.IN_FRONT if uses else 0) | (k.IN_FRONT if tactic.shields else 0),
        hit_dice=tables.dice(fighter.hit_dice) if fighter.hit_dice and not fight.state.seed else 0,
    )


def _must_be_usual(fight: Fight, who: int) -> None:
    """The kernel aims as tactics do, so it takes a declared target only if they would keep it."""
    stance = fight.stance(who)
    if abs(stance.count or 0) > arithmetic.LARGEST_COUNT:
        raise NoQuickForm
    if (deed := stance.deed) is None or stance.acted:
        return
    if deed.options:
        raise NoQuickForm
    if deed.target == NOBODY:
        return
    is_kept = fight.tactic(who).target == "spread" and deed.target == stance.foe
    is_plain = deed.kind == "strike" and fight.move(deed.move).needs == "nothing" and not deed.thing
    if not (is_kept and is_plain and deed.target in fight.foes(who)):
        raise NoQuickForm


def _later(tables: Tables) -> Iterator[k.Waiting]:
    for step in tables.fight.state.deferred:
        places = {step.target: OTHER, step.who: ACTOR, NOBODY: NOBODY}
        task = tasks.Task("later", later=(tasks.recast(step, places),))
        yield _waiting(tables, task, step.who, step.target)


def _opening(tables: Tables) -> Iterator[k.Waiting]:
    usual = {"turn": k.TURN, "settle": k.SETTLE, "end_round": k.END_ROUND}
    for pair, run in groupby(tables.fight.state.agenda, key=_pair_of):
        steps = list(run)
        if any(each.others or each.options or each.do == "settle_one" for each in steps):
            raise NoQuickForm
        if pair is None:
            yield from (k.Waiting(usual[each.do], each.who) for each in steps if each.do in usual)
        elif not all(map(tables.fight.is_present, pair)):
            raise NoQuickForm
        else:
            actor, other = steps[0].who, steps[0].target
            places = {other: OTHER, actor: ACTOR, NOBODY: NOBODY}
            task = tasks.Task("steps", tuple(tasks.recast(each, places) for each in steps))
            yield _waiting(tables, task, actor, other)


def _pair_of(step: AgendaStep) -> frozenset[int] | None:
    return None if step.do in tasks.SCHEDULING else frozenset((step.who, step.target)) - {NOBODY}


def _waiting(tables: Tables, task: tasks.Task, actor: int, other: int) -> k.Waiting:
    nobody = len(tables.fight.fighters)
    return k.Waiting(tables.task_number(task), actor, nobody if other in (NOBODY, actor) else other)

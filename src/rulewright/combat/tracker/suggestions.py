"""The obvious tap for a person. Unlike a tactic, it spares the prisoners of its own side."""

from collections.abc import Callable
from dataclasses import replace

from rulewright.combat.tracker import deeds, legality, tactics
from rulewright.combat.tracker.base_fight import BaseFight
from rulewright.combat.tracker.state import NOBODY, Deed
from rulewright.combat.tracker.state_machine import Fight

Objection = Callable[[BaseFight, int, Deed], str]


def declaration(fight: BaseFight, who: int) -> Deed:
    usual = tactics.default_declaration(fight, who)
    deed = _sparing(fight, who, usual, legality.why_not, is_chosen=usual == fight.stance(who).habit)
    # Left open, the target would be picked when the turn comes, and might not be the one shown.
    is_open = deed.kind == "strike" and deed.target == NOBODY
    if (
        is_open
        and fight.tactic(who).target == "spread"
        and fight.move(deed.move).needs == "nothing"
    ):
        return replace(deed, target=fight.aim(who))
    return deed


def declare_for_the_rest(fight: Fight) -> None:
    """One after another, so that they spread out."""
    for who in fight.awaited():
        fight.intend(who, declaration(fight, who))


def with_foes_picked(fight: Fight) -> Fight:
    """For menus: those who have yet to declare aim as `declare_for_the_rest` would have them."""
    awaited = fight.awaited() if fight.prompt.kind == "declare" else []
    if all(fight.stance(who).foe in fight.foes(who) for who in awaited):
        return fight
    picked = fight.copy()
    declare_for_the_rest(picked)
    for who in awaited:
        picked.stance(who).deed = None
    return picked


def turn(fight: BaseFight, who: int) -> Deed:
    usual, stance = tactics.default_turn(fight, who), fight.stance(who)
    if usual == stance.deed and stance.at_prisoner:
        return usual
    return _sparing(fight, who, usual, legality.why_not_now, is_chosen=usual == stance.deed)


def target(fight: BaseFight, who: int) -> int:
    """Whom a menu aims at, when the obvious deed is no blow."""
    habit, free = fight.stance(who).habit, _free_foes(fight, who)
    if habit and habit.target in free:
        return habit.target
    usual = deeds.target_of(fight, who, Deed())
    return free[0] if free and usual not in free else usual


def _free_foes(fight: BaseFight, who: int) -> list[int]:
    return [foe for foe in fight.foes(who) if not fight.is_prisoner_of(foe, who)]


def _sparing(fight: BaseFight, who: int, deed: Deed, why_not: Objection, is_chosen: bool) -> Deed:
    if deed.kind != "strike" or fight.move(deed.move).needs in ("hold", "threat"):
        return deed
    at_prisoner = deeds.strikes_prisoner(fight, who, deed)
    if fight.stance(who).holds != NOBODY and (at_prisoner or not is_chosen):
        wanted = [Deed(move=key) for key, m in fight.combat.moves.items() if m.needs == "hold"]
    elif at_prisoner:
        free = _free_foes(fight, who)
        wanted = [replace(deed, target=foe, thing="") for foe in free]
        wanted += [Deed(target=foe) for foe in free]
    else:
        return deed
    return next((each for each in wanted if not why_not(fight, who, each)), Deed("wait"))

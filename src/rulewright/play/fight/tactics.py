"""What a combatant does when nobody says otherwise."""

from dataclasses import replace

from rulewright.play.fight import deeds
from rulewright.play.fight.moves import Parry
from rulewright.play.fight.scene import Scene
from rulewright.play.fight.state import NOBODY, Deed, Step


def default_tactic(scene: Scene, who: int) -> Deed:
    """A fighter's `tactic` names a manoeuvre to make in place of the attack, while it can."""
    stance, fighter = scene.stance(who), scene.fighters[who]
    if scene.holder_of(who) != NOBODY:
        return Deed("struggle")
    if stance.dropped:
        return Deed("pick_up")
    wanted = [Deed(move=fighter.tactic)] if fighter.tactic else []
    if fighter.primary >= 0:
        wanted.append(Deed(both=True))
    others = (*stance.hands, *scene.carried(who))
    spares = [Deed(arm=arm) for arm in others if not fighter.arms[arm].natural]
    has_lost_weapon = fighter.hands and not stance.hands
    wanted += [*spares, Deed()] if has_lost_weapon else [Deed(), *spares]
    wanted.append(Deed("reload", arm=scene.main_arm(who)))
    return next((deed for deed in wanted if not deeds.why_not(scene, who, deed)), Deed("wait"))


def default_declaration(scene: Scene, who: int) -> Deed:
    """Last round's declaration, while it still makes sense."""
    stance = scene.stance(who)
    if stance.control == "confused":
        return Deed("wait")
    habit = stance.habit
    if habit and habit.kind in ("strike", "guard") and not stance.dropped:
        if habit.target != NOBODY and not scene.is_standing(habit.target):
            habit = replace(habit, target=NOBODY, thing="")
        has_hold = stance.holds != NOBODY and _takes_hold(scene, habit)
        if not has_hold and not deeds.why_not(scene, who, habit):
            return habit
    return default_tactic(scene, who)


def default_turn(scene: Scene, who: int) -> Deed:
    """The declared deed, or else the nearest thing to it that can still be done."""
    stance = scene.stance(who)
    if stance.control == "confused" or stance.deed is None:
        return Deed("wait")
    wanted = [stance.deed, replace(stance.deed, target=NOBODY, thing="")]
    wanted += [default_tactic(scene, who), Deed()]
    return next((deed for deed in wanted if not deeds.why_not_now(scene, who, deed)), Deed("wait"))


def default_parry(scene: Scene, blow: Step) -> Parry:
    return next(iter(scene.parries(blow)), Parry())


def _takes_hold(scene: Scene, deed: Deed) -> bool:
    return any(effect.do == "hold" for effect in scene.move(deed.move).effects)

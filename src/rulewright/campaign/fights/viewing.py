"""Reading a fight. This is the one place that decides what a player may know of it."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

from rulewright.campaign.fights import menus, taps, views
from rulewright.campaign.fights.sitting import Sitting, current_id, lines_of, opened
from rulewright.campaign.fights.trail import steps_back
from rulewright.campaign.payloads import FightStep
from rulewright.campaign.visit import Visit, reads
from rulewright.play.fight import NOBODY, Fight, deeds
from rulewright.play.fight.rounds import place_in_order

GMS_OWN = ("ruling", "number", "resolve")


@reads
def current(visit: Visit, targets: Mapping[int, int] | None = None) -> views.FightView | None:
    """The latest fight, which stays on view once it is over. None if there has been none."""
    fight = current_id(visit)
    return fight_view(visit, fight, targets) if fight else None


@reads
def fight_view(
    visit: Visit, fight: str, targets: Mapping[int, int] | None = None
) -> views.FightView:
    """`targets` are those that combatants' menus aim at. The GM gets an NPC's by naming it here."""
    sitting = opened(visit, fight)
    scene, state = sitting.fight, sitting.fight.state
    shown = [who for who in scene.everyone if visit.is_gm or scene.stance(who).status != "removed"]
    counted = [who for who in shown if scene.stance(who).count is not None]
    found = _menus(sitting, targets or {})
    asked = (who for who in scene.everyone if sitting.plays(who))
    asides = (option for who in asked for option in _asides(scene, who))
    steps = steps_back(visit.campaign.ledger, sitting.version)
    recent = _log(sitting, takewhile(lambda step: step.round >= state.round - 1, steps))
    return views.FightView(
        id=fight,
        name=sitting.name,
        version=sitting.version,
        round=state.round,
        volley=state.volley,
        is_over=scene.is_over,
        winner=scene.winner,
        prompt=_prompt(sitting, found),
        combatants=tuple(_combatant(sitting, who) for who in shown),
        order=tuple(sorted(counted, key=lambda who: _place(scene, who))),
        menus=tuple(found),
        waiting_for=tuple(_waiting_for(scene)),
        asides=tuple(asides),
        log=tuple(line for line in recent if line.round >= state.round - 1),
        conditions=tuple(each.name for each in scene.combat.conditions.values()),
        can_undo=visit.is_gm and fight == current_id(visit),
        award=_award(sitting),
    )


@reads
def whole_log(visit: Visit, fight: str) -> list[views.LineView]:
    sitting = opened(visit, fight)
    return _log(sitting, steps_back(visit.campaign.ledger, sitting.version))


@reads
def as_it_stands(visit: Visit, fight: str) -> Fight:
    """The engine's own fight, for the GM to simulate. Playing it changes nothing."""
    visit.must_be_gm()
    return opened(visit, fight).fight


def _place(scene: Fight, who: int) -> tuple[bool, int]:
    return not scene.stance(who).in_volley, place_in_order(scene, who)


def _asides(scene: Fight, who: int) -> list[views.Option]:
    """Saving an attack is not offered to those who play themselves."""
    stance = scene.stance(who)
    return menus.asides(scene, who) if stance.control == "asked" or stance.holds != NOBODY else []


def _menus(sitting: Sitting, targets: Mapping[int, int]) -> list[views.Menu]:
    scene = sitting.fight
    choosing = [scene.prompt.who] if scene.prompt.kind == "turn" else []
    if scene.prompt.kind == "declare":
        able = filter(scene.can_act, scene.everyone)
        choosing = [who for who in able if scene.stance(who).control == "asked" or who in targets]
    own = filter(sitting.plays, choosing)
    return [menus.menu(scene, who, targets.get(who, NOBODY)) for who in own]


def _waiting_for(scene: Fight) -> list[int]:
    if scene.prompt.kind == "declare":
        return [who for who in scene.undeclared() if scene.stance(who).control == "asked"]
    return [who for who in scene.without_initiative() if scene.stance(who).real_dice]


def _prompt(sitting: Sitting, found: list[views.Menu]) -> views.PromptView:
    scene, prompt, is_gm = sitting.fight, sitting.fight.prompt, sitting.visit.is_gm
    if prompt.kind in ("declare", "over"):
        options = menus.answers(scene) if is_gm else []
        mine = bool(options or found)
        return views.PromptView(prompt.kind, prompt.text, NOBODY, mine, "", tuple(options))
    is_gms = prompt.kind in GMS_OWN
    if is_gm or (not is_gms and sitting.plays(prompt.who)):
        options = list(found[0].options) if prompt.kind == "turn" else menus.answers(scene)
        return views.PromptView(
            prompt.kind, prompt.text, prompt.who, True, prompt.dice, tuple(options)
        )
    text = f"Waiting for {'the GM' if is_gms else scene.name(prompt.who)}."
    return views.PromptView(prompt.kind, text, prompt.who, False, "", ())


def _combatant(sitting: Sitting, who: int) -> views.CombatantView:
    scene = sitting.fight
    fighter, stance = scene.fighters[who], scene.stance(who)
    knows = sitting.plays(who)
    conditions = (
        views.ConditionView(key, scene.known_conditions.name_of(key), left if knows else None)
        for key, left in stance.conditions.items()
    )
    return views.CombatantView(
        who=who,
        name=fighter.name,
        side=fighter.side,
        npc=fighter.npc,
        status=stance.status,
        health=_health(stance.hit_points, fighter.hit_points),
        in_hand=tuple(fighter.arms[arm].name for arm in stance.hands),
        conditions=tuple(conditions),
        remarks=tuple(_remarks(scene, who)),
        count=stance.count,
        acted=stance.acted,
        is_up=scene.prompt.who == who,
        private=_private(sitting, who) if knows else None,
    )


def _health(left: int, most: int) -> str:
    if left in (0, most):
        return "unhurt" if left else "down"
    if left * 4 <= most:
        return "near collapse"
    return "badly hurt" if left * 2 <= most else "hurt"


def _remarks(scene: Fight, who: int) -> Iterable[str]:
    stance, holder = scene.stance(who), scene.holder_of(who)
    if stance.holds != NOBODY:
        yield f"holds {scene.name(stance.holds)}{' hostage' * (stance.threat != NOBODY)}"
    if holder != NOBODY:
        yield f"held by {scene.name(holder)}"
    for arm in stance.dropped:
        yield f"has dropped {scene.arm(who, arm).name}"


def _private(sitting: Sitting, who: int) -> views.Private:
    scene, holder = sitting.fight, sitting.holder(who)
    fighter, stance = scene.fighters[who], scene.stance(who)
    places = {"dropped": stance.dropped, "lost": stance.lost, "empty": stance.empty}
    arms = (
        arm.name + "".join(f" ({word})" for word, listed in places.items() if place in listed)
        for place, arm in enumerate(fighter.arms)
    )
    free = sum(max(0, scene.free_parries(who, arm)) for arm in stance.hands)
    deed = None if stance.acted or scene.is_over else stance.deed
    return views.Private(
        hit_points=stance.hit_points,
        most_hit_points=fighter.hit_points,
        defence=scene.rules.as_defence(scene.guard(who)),
        control=stance.control,
        real_dice=stance.real_dice,
        parries_left=free + stance.saved - stance.saved_spent,
        arms=tuple(arms),
        things=tuple(stance.things.items()),
        deed=deeds.described(scene, who, deed)
        if deed and not deeds.why_not(scene, who, deed)
        else "",
        holder=holder.id if holder else "",
        sheet_name=holder.name if holder else "",
    )


def _log(sitting: Sitting, newest_first: Iterable[FightStep]) -> list[views.LineView]:
    """The players' sums are on the table. Those of the GM's combatants are behind the screen."""
    fighters, is_gm = sitting.fight.fighters, sitting.visit.is_gm
    lines = (line for step in reversed(list(newest_first)) for line in lines_of(step))
    return [
        views.LineView(
            line.round, line.text, line.working if is_gm or not fighters[line.who].npc else ""
        )
        for line in lines
    ]


def _award(sitting: Sitting) -> views.AwardView | None:
    scene, spoils = sitting.fight, sitting.fight.combat.award
    party = {who: sitting.holder(who) for who in scene.everyone if not scene.fighters[who].npc}
    holders = tuple(holder.id for holder in party.values() if holder and not holder.retired)
    if not (spoils and holders and scene.is_over and sitting.visit.is_gm):
        return None
    sides = {scene.fighters[who].side for who in party}
    beaten = (
        fighter.worth
        for who, fighter in enumerate(scene.fighters)
        if fighter.side not in sides
        and not scene.is_standing(who)
        and scene.stance(who).status != "removed"
    )
    currency = sitting.rules.currencies.need(spoils.currency).name
    return views.AwardView(sum(beaten), currency, holders, taps.is_awarded(sitting))

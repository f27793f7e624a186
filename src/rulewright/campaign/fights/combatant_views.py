"""One combatant, as one viewer may see it."""

from collections.abc import Iterable

from rulewright.campaign.fights import secrecy, views
from rulewright.campaign.fights.stored_fight import StoredFight
from rulewright.campaign.views.play import condition_does
from rulewright.combat.tracker import NOBODY, Fight, legality, offers
from rulewright.combat.tracker.fight_sheets import sheet_of
from rulewright.sheet.conditions import conditions_of, rounds_left
from rulewright.sheet.pools import pools_of


def combatant(stored: StoredFight, known: Fight, who: int) -> views.CombatantView:
    """`known` is the fight as this viewer knows it. All who do not play someone see the same."""
    knows = stored.plays(who)
    key = ("combatant", stored.version, who, stored.visit.is_gm, knows)
    return stored.visit.campaign.database.shared(key, lambda: _combatant(stored, known, who, knows))


def _combatant(stored: StoredFight, known: Fight, who: int, knows: bool) -> views.CombatantView:
    fight = stored.fight
    fighter, stance = fight.fighters[who], fight.stance(who)
    # Where nothing is rolled for it, a count is a figure of the sheet.
    is_counted = bool(fight.combat.initiative_roll) or knows
    return views.CombatantView(
        who=who,
        name=fighter.name,
        side=fighter.side,
        npc=fighter.npc,
        status=stance.status,
        health=secrecy.health(fight, who),
        in_hand=tuple(fighter.arms[arm].name for arm in stance.hands),
        conditions=tuple(_conditions(known, who, knows)),
        remarks=tuple(_remarks(fight, who)),
        count=stance.count if is_counted else None,
        acted=stance.acted,
        is_acting=stance.acted and who == _actor(fight),
        is_up=fight.prompt.who == who,
        private=_private(stored, known, who) if knows else None,
    )


def _actor(fight: Fight) -> int:
    """Whose turn is being played out. In a struggle, the holder rolls first."""
    step = next(iter(fight.state.agenda), None)
    if step is None or step.do in ("morale", "initiative"):
        return NOBODY
    return step.target if step.place == NOBODY else step.who


def _remarks(fight: Fight, who: int) -> Iterable[str]:
    stance, holder = fight.stance(who), fight.holder_of(who)
    if stance.holds != NOBODY:
        yield f"holds {fight.name(stance.holds)}{_threat(fight) * (stance.threat != NOBODY)}"
    if holder != NOBODY:
        yield f"held by {fight.name(holder)}"
    for arm in stance.dropped:
        yield f"has dropped {fight.arm(who, arm).name}"


def _threat(fight: Fight) -> str:
    """In the game's own word for it."""
    moves = fight.combat.moves.values()
    names = (move.name for move in moves if any(each.do == "threaten" for each in move.effects))
    return f" ({next(names, 'threatened').lower()})"


def _conditions(fight: Fight, who: int, knows: bool) -> Iterable[views.ConditionView]:
    """One that holds by a formula is read off its sheet, so others see it only if it stops them."""
    for key, left in fight.stance(who).conditions.items():
        yield views.ConditionView(key, fight.known_conditions.name_of(key), left if knows else None)
    sheet = sheet_of(fight, who)
    for each, level in fight.memory.ask(sheet, "conditions", conditions_of):
        is_shown = (
            not each.when or each.name in fight.stance(who).stopped_by or (knows and each.acts)
        )
        if is_shown:
            name = f"{each.name} {level}" if each.most > 1 and knows else each.name
            left = rounds_left(sheet, each.id) if knows else None
            does = condition_does(sheet.rules, not fight.keeps_secrets, each, level if knows else 1)
            yield views.ConditionView(
                each.id, name, left, not each.when, " ".join(does), each.helpful
            )


def _pools(fight: Fight, who: int) -> Iterable[views.PoolLeft]:
    for pool, (now, most) in fight.memory.ask(sheet_of(fight, who), "pools", pools_of):
        if not pool.life and (now or not pool.starts_empty):
            yield views.PoolLeft(pool.id, pool.name, now, most)


def _private(stored: StoredFight, known: Fight, who: int) -> views.PrivateView:
    fight, holder = stored.fight, stored.holder(who)
    fighter, stance = fight.fighters[who], fight.stance(who)
    places = {"dropped": stance.dropped, "lost": stance.lost, "empty": stance.empty}
    arms = tuple(
        arm.name + "".join(f" ({word})" for word, which in places.items() if place in which)
        for place, arm in enumerate(fighter.arms)
    )
    free = sum(max(0, fight.free_parries(who, arm)) for arm in stance.hands)
    deed = None if stance.acted or fight.is_over else stance.deed
    return views.PrivateView(
        hit_points=stance.hit_points,
        most_hit_points=fighter.hit_points,
        defence=fight.rules.as_defence(fight.guard(who)) if fight.combat.defence else "",
        control=stance.control,
        real_dice=stance.real_dice,
        parries_left=free + stance.saved - stance.saved_spent if fight.can_parry(who) else 0,
        arms=arms,
        hands=tuple(stance.hands),
        held=tuple(arms[arm] for arm in stance.hands or [fighter.bare]),
        wieldable=tuple(place for place, arm in enumerate(fighter.arms) if not arm.natural),
        things=tuple(stance.things.items()),
        deed=offers.described(known, who, deed)
        if deed and not legality.why_not(known, who, deed)
        else "",
        holder=holder.id if holder else "",
        sheet_name=holder.name if holder else "",
        revealed=stance.revealed if fight.is_gms(who) else None,
        pools=tuple(_pools(fight, who)),
        note=fighter.note if stored.visit.is_gm else "",
    )

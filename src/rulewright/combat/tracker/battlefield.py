"""Who is in a fight, how each stands, and whom a tactic picks among them."""

from collections.abc import Sequence

from rulewright.combat import arithmetic
from rulewright.combat.loop import records as loop
from rulewright.combat.loop import sequence, targeting
from rulewright.combat.tracker.records import Arm, Combatant, FightRules
from rulewright.combat.tracker.state import NOBODY, Stance, State
from rulewright.rules import Catalog
from rulewright.rules.combat.schema import FightCondition, Manoeuvre, Tactic

_AIMS = {"spread": loop.SPREAD, "first": loop.FIRST, "weakest": loop.WEAKEST}
_ORDERS = {"round": loop.EACH_ROUND, "once": loop.ONCE, "sides": loop.BY_SIDES}
_STATUS_FLAGS = {
    "standing": loop.PRESENT,
    "down": loop.FALLEN,
    "fled": loop.FLED,
    "surrendered": loop.FLED,
    "removed": 0,
}


class Battlefield:
    def __init__(self, rules: FightRules, fighters: Sequence[Combatant], state: State) -> None:
        self.rules = rules
        self.combat = rules.combat
        self.fighters = list(fighters)
        self.state = state
        self.hidden: set[str] = set()
        """The holders whose sheets the GM has hidden."""
        self.apparent_health: list[int] = []
        """If it is given, the weakest is picked by it, and not by hit points."""
        self.known_conditions = Catalog("condition", self.combat.conditions.values())

    @property
    def everyone(self) -> range:
        return range(len(self.fighters))

    def stance(self, who: int) -> Stance:
        return self.state.stances[who]

    def name(self, who: int) -> str:
        return self.fighters[who].name

    def arm(self, who: int, arm: int) -> Arm:
        return self.fighters[who].arms[arm]

    def move(self, key: str) -> Manoeuvre:
        return self.combat.moves[key] if key else self.rules.attack

    def tactic(self, who: int) -> Tactic:
        return self.rules.tactics[self.fighters[who].tactic]

    def conditions(self, who: int) -> list[FightCondition]:
        stance = self.state.stances[who]
        if not stance.conditions:
            return []
        return list(filter(None, (self._condition(stance, key) for key in stance.conditions)))

    def _condition(self, stance: Stance, key: str) -> FightCondition | None:
        """None for a mere label."""
        if key in self.combat.conditions or key not in stance.disabling:
            return self.combat.conditions.get(key)
        plain = self.known_conditions.match(stance.disabling[key]) or FightCondition()
        return plain.model_copy(update={"acts": False, "parries": False})

    def is_gms(self, who: int) -> bool:
        return self.fighters[who].npc or self.fighters[who].holder in self.hidden

    def is_secret(self, who: int) -> bool:
        """Whether players may learn only what happens to it, and no number that rests on it."""
        return self.is_gms(who) and not self.stance(who).revealed

    def is_present(self, who: int) -> bool:
        return self.stance(who).status == "standing"

    def is_standing(self, who: int) -> bool:
        stance = self.state.stances[who]
        if stance.status != "standing":
            return False
        return not (stance.conditions and any(each.out for each in self.conditions(who)))

    def is_beaten(self, who: int) -> bool:
        """One who is beaten goes down at the end of the count."""
        return self.stance(who).hit_points <= 0 or self.stance(who).is_drained

    def can_act(self, who: int) -> bool:
        stance = self.state.stances[who]
        if stance.stopped_by or not self.is_standing(who):
            return False
        return not stance.conditions or all(each.acts for each in self.conditions(who))

    def holder_of(self, who: int) -> int:
        return next((each for each in self.everyone if self.stance(each).holds == who), NOBODY)

    def partner_of(self, who: int) -> int:
        """The one whom it holds, or who holds it."""
        holds = self.stance(who).holds
        return self.holder_of(who) if holds == NOBODY else holds

    def is_prisoner_of(self, held: int, who: int) -> bool:
        """Whether `who`, or anyone of that side, has the hold."""
        holder = NOBODY if held == NOBODY else self.holder_of(held)
        return holder != NOBODY and self.fighters[holder].side == self.fighters[who].side

    def can_parry(self, who: int) -> bool:
        is_able = self.is_standing(who) and all(each.parries for each in self.conditions(who))
        return is_able and self.holder_of(who) == NOBODY and not self.stance(who).stopped_by

    def foes(self, who: int) -> list[int]:
        side = self.fighters[who].side
        return [i for i in self.everyone if self.fighters[i].side != side and self.is_standing(i)]

    def sides_standing(self) -> list[str]:
        sides = (self.fighters[who].side for who in self.everyone if self.is_standing(who))
        return list(dict.fromkeys(sides))

    @property
    def is_over(self) -> bool:
        return bool(self.state.outcome)

    @property
    def winner(self) -> str | None:
        """None for a draw, and while the fight goes on."""
        return self.state.winner

    # The simulator rehearses two combatants at a time, and answers the rest of these itself.

    def friends(self, who: int) -> list[int]:
        """Those of its side who stand, itself among them."""
        side = self.fighters[who].side
        return [i for i in self.everyone if self.fighters[i].side == side and self.is_standing(i)]

    def heads(self, who: int) -> tuple[int, int]:
        """How many stand on its side, and how many against it."""
        return len(self.friends(who)), len(self.foes(who))

    def is_in_front(self, who: int) -> bool:
        field = self.as_field()
        return targeting.is_in_front(field, field.fighters[who])

    def aim(self, who: int) -> int:
        """The foe whom its tactic picks."""
        field = self.as_field()
        for fighter, health in zip(field.fighters, self.apparent_health, strict=False):
            fighter.sheet = health
        return targeting.aim(field, field.fighters[who])

    def further_foes(self, who: int, first: int, most: int) -> tuple[int, ...]:
        """The other targets of an action that takes several."""
        field, found = self.as_field(), [first]
        for _ in range(most):
            foe = targeting.next_foe(field, field.fighters[who], found[-1], len(found) == 1)
            if foe == NOBODY:
                break
            found.append(foe)
        return tuple(found[1:])

    def in_need(self, who: int) -> int:
        field = self.as_field()
        return targeting.in_need(field, field.fighters[who])

    def as_field(self) -> loop.Field:
        """This moment, as `combat.loop` reads it."""
        combat, state = self.combat, self.state
        morale, size = combat.morale, len(self.fighters)
        sides: dict[str, int] = {}
        field = loop.Field(
            fighters=[
                self._as_fighter(who, sides.setdefault(each.side, who))
                for who, each in enumerate(self.fighters)
            ],
            fighter_count=size,
            order=_ORDERS[combat.order] if combat.initiative_roll else loop.FIXED,
            low_first=combat.first == "low",
            simultaneous=combat.simultaneous,
            has_morale=morale is not None,
            first_loss=bool(morale and morale.first_loss),
            percent_left=morale.percent_left if morale else 0,
            seed=state.seed,
            round=state.round,
            volley=state.volley,
            later_count=len(state.deferred),
            line=[0] * size,
            equals=[0] * size,
        )
        sequence.see_who_stands(field)
        return field

    def _as_fighter(self, who: int, side: int) -> loop.Contender:
        fighter, stance = self.fighters[who], self.state.stances[who]
        is_in_need = arithmetic.is_in_need(stance.hit_points, fighter.hit_points)
        return loop.Contender(
            place=who,
            side=side,
            state=self.flags(who),
            sheet=min(stance.hit_points, loop.HIT_POINTS) + loop.IN_NEED * is_in_need,
            foe=stance.foe,
            count=loop.UNROLLED if stance.count is None else stance.count,
            tie=self.tie_figure(who),
            roll=loop.UNROLLED if stance.roll is None else stance.roll,
            lot=stance.lot or who,
            aims=_AIMS[self.tactic(who).target],
            tests_morale=fighter.tests_morale,
            is_counted=stance.status != "removed",
            shaken=self.state.shaken.get(fighter.side, 0),
        )

    def flags(self, who: int) -> int:
        stance = self.state.stances[who]
        return (
            _STATUS_FLAGS[stance.status]
            + loop.STANDING * self.is_standing(who)
            + loop.ABLE * self.can_act(who)
            + loop.ACTED * stance.acted
            + loop.BEATEN * self.is_beaten(who)
        )

    def tie_figure(self, who: int) -> int:
        if self.combat.tie_break:
            return arithmetic.as_tie(-self.fighters[who].tie_break)
        return arithmetic.as_tie(self.stance(who).speed if self.rules.faster_wins_ties else 0)

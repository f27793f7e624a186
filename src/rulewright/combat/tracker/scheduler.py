"""The tracker as a host to `combat.loop`. Whatever may need a person goes on the agenda."""

from rulewright.combat.loop import sequence
from rulewright.combat.loop.records import ABLE, ACTED, UNROLLED
from rulewright.combat.tracker import fight_sheets, rounds
from rulewright.combat.tracker.base_fight import BaseFight
from rulewright.combat.tracker.state import AgendaStep
from rulewright.sheet.wording import listed


def next_count(fight: BaseFight) -> None:
    host, state = _TrackerHost(fight), fight.state
    if state.volley or fight.rules.declares:
        for each in host.field.fighters:
            if each.state & (ABLE | ACTED) == ABLE:
                rounds.declared_deed(fight, each.place)
    if not sequence.play_round(host.field, host):
        host.steps.append(AgendaStep("next"))
    state.volley = host.field.volley
    for each in host.field.fighters:
        if each.is_wavering:
            state.shaken[fight.fighters[each.place].side] = each.shaken
    fight.then(*host.steps)


def settle(fight: BaseFight) -> None:
    host = _TrackerHost(fight)
    sequence.settle(host.field, host)


def end_round(fight: BaseFight) -> None:
    host = _TrackerHost(fight)
    sequence.turn_over(host.field, host)


def rolls_in_hand(fight: BaseFight, *those: int) -> list[int | None]:
    """The initiative roll that counts for each, unless one is still to be made."""
    field = fight.as_field()
    rolls = (sequence.roll_in_hand(field, field.fighters[who]) for who in those)
    return [None if roll == UNROLLED else roll for roll in rolls]


def how_shaken(fight: BaseFight) -> dict[str, int]:
    """By side."""
    field = fight.as_field()
    sides = dict.fromkeys(each.side for each in field.fighters if field.has_morale)
    return {fight.fighters[side].side: sequence.how_shaken(field, side) for side in sides}


class _TrackerHost:
    def __init__(self, fight: BaseFight) -> None:
        self.fight, self.field = fight, fight.as_field()
        self.steps: list[AgendaStep] = []

    def _put_off(self, step: AgendaStep) -> None:
        self.steps.append(step)
        self.field.is_waiting = True

    def is_in_volley(self, who: int) -> bool:
        return rounds.is_in_volley(self.fight, who, rounds.declared_deed(self.fight, who))

    def take_count(self, who: int) -> None:
        self._put_off(AgendaStep("initiative", who))

    def take_turn(self, who: int) -> None:
        self._put_off(AgendaStep("turn", who))

    def end_count(self) -> None:
        fight, up = self.fight, [step.who for step in self.steps]
        sides = {fight.fighters[who].side for who in up}
        if len(sides if fight.combat.order == "sides" else up) > 1:
            count = fight.stance(up[0]).count
            tie = f" tie on {count}, and" if fight.combat.initiative_roll else ""
            fight.say(f"{listed(map(fight.name, up))}{tie} act at the same time.")
        self._put_off(AgendaStep("settle"))

    def test_morale(self, who: int) -> None:
        self._put_off(AgendaStep("morale", who))

    def end_round(self) -> None:
        self._put_off(AgendaStep("end_round"))

    def fall(self, who: int) -> None:
        self.fight.leave(who, "down")

    def do_what_waited(self) -> None:
        deferred, self.fight.state.deferred = self.fight.state.deferred, []
        for step in deferred:
            rounds.come_about(self.fight, step)

    def pass_round(self, who: int, keeps_roll: bool) -> None:
        rounds.pass_round(self.fight, who)
        if not keeps_roll:
            self.fight.stance(who).roll = None

    def next_round(self) -> None:
        self.fight.state.round += 1
        self.fight.state.thrown = {}
        fight_sheets.catch_up(self.fight)
        for each in self.field.fighters:
            each.state = self.fight.flags(each.place)

"""The fight as a state machine. It needs a roll, needs a choice, or is over: it never rolls."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Self, assert_never

from rulewright import dice
from rulewright.combat.tracker import (
    blow_effects,
    blows,
    deeds,
    endings,
    fight_sheets,
    gm_edits,
    legality,
    moves,
    rounds,
    scheduler,
    steps,
    tactics,
    turns,
    uses,
)
from rulewright.combat.tracker.base_fight import BaseFight
from rulewright.combat.tracker.joining import join
from rulewright.combat.tracker.moves import Move, Prompt
from rulewright.combat.tracker.records import Combatant, FightRules
from rulewright.combat.tracker.sheet_memory import SheetMemory
from rulewright.combat.tracker.state import NOBODY, AgendaStep, Deed, RollKind, State
from rulewright.errors import Refused
from rulewright.sheet import Holdings

NOT_NOW = "The fight is not waiting for that."


class Fight(BaseFight):
    """Without a state, it starts. Lots and hit dice then follow from the `seed`, if it has one."""

    def __init__(
        self,
        rules: FightRules,
        fighters: Sequence[Combatant],
        state: State | None = None,
        seed: int = 0,
        sheets: Mapping[int, Holdings] | None = None,
        memory: SheetMemory | None = None,
    ) -> None:
        """`sheets` are for those whose own have changed since the state was stored.

        `memory` is that of an earlier moment of the same fight.
        """
        super().__init__(rules, fighters if state else [], state or State(seed=seed))
        self.memory = memory or self.memory
        if state is None:
            join(self, fighters)
            if endings.is_decided(self):
                raise Refused("A fight needs someone standing on each of two sides.")
        elif endings.is_decided(self) and not self.is_over:
            endings.record(self)
        for who, holdings in (sheets or {}).items():
            fight_sheets.take_sheet(self, who, holdings)
        self.prompt = self.advance()

    def copy(self) -> Self:
        """It starts with an empty log."""
        twin = copy(self)
        twin.state, twin.fighters = self.state.copy(), list(self.fighters)
        twin.log, twin.notes, twin.applied, twin.stale = [], [], [], set(self.stale)
        return twin

    def advance(self) -> Prompt:
        """Carries out all that needs no answer."""
        fight_sheets.catch_up(self)
        while not self.is_over:
            if endings.is_decided(self):
                endings.close(self)
            elif not self.state.agenda:
                wanted = "Declare round {}." if self.rules.declares else "Round {} can start."
                return Prompt("declare", wanted.format(self.state.round))
            elif prompt := self.take_next_step():
                return prompt
            fight_sheets.catch_up(self)
        return Prompt("over", f"{self.state.outcome}.")

    def take_next_step(self) -> Prompt | None:
        """One that needs an answer stays on the agenda."""
        step = self.state.agenda.pop(0)
        prompt = None if steps.is_moot(self, step) else steps.take_up(self, step)
        if prompt:
            self.then(step)
        return prompt

    def awaited(self) -> list[int]:
        """Those who are asked what they do this round, and have not said."""
        asked = (who for who in self.everyone if self.stance(who).control == "asked")
        undeclared = [who for who in asked if self.can_act(who) and not self.stance(who).deed]
        return undeclared if self.rules.declares else []

    def without_initiative(self) -> list[int]:
        """Those whose initiative is being rolled. `call_on` takes them in any order."""
        if self.prompt.purpose != "initiative":
            return []
        listed = [step.who for step in self.state.agenda if step.do == "initiative"]
        rolls = zip(listed, scheduler.rolls_in_hand(self, *listed), strict=True)
        due = [who for who, roll in rolls if roll is None and self.can_act(who)]
        if self.combat.order != "sides":
            return due
        return sorted({self.fighters[who].side: who for who in reversed(due)}.values())

    def call_on(self, who: int) -> None:
        if who not in self.without_initiative():
            raise Refused("That initiative is not being waited for.")
        self.state.agenda.remove(AgendaStep("initiative", who))
        self.then(AgendaStep("initiative", who))
        self.prompt = self.advance()

    def asides(self, who: int) -> list[moves.Aside]:
        """What someone may do now, whoever is up."""
        stance, found = self.stance(who), list[moves.Aside]()
        if self.is_over or not self.can_act(who):
            return found
        if stance.holds != NOBODY:
            sudden = (move.id for move in self.combat.moves.values() if move.any_time)
            is_striking = any(s.do == "settle_one" and s.who == who for s in self.state.agenda)
            ready = [key for key in sudden if not legality.why_not(self, who, Deed(move=key))]
            found += [moves.Interrupt(who, key) for key in ready if not is_striking]
            found.append(moves.Release(who))
        is_in_time = bool(self.state.agenda) and not (stance.acted or stance.engaged)
        can_parry = self.combat.parry and stance.hands
        spare = deeds.attacks_in(self, who, stance.deed) - stance.saved if stance.deed else 0
        if is_in_time and can_parry and spare > 0:
            found.append(moves.SaveAttack(who))
        needs_a_hand = self.combat.grapple and self.combat.grapple.free_hand
        is_choosing = self.prompt.kind == "declare" or (self.prompt.kind, self.prompt.who) == (
            "turn",
            who,
        )
        if needs_a_hand and is_choosing and len(stance.hands) == 2:
            found.append(moves.FreeHand(who))
        return found

    def captor(self) -> int:
        """Who may still strike the captive whose turn has come, and so is asked first."""
        holder = self.holder_of(self.prompt.who) if self.prompt.kind == "turn" else NOBODY
        if holder == NOBODY:
            return NOBODY
        stance = self.stance(holder)
        can_strike = any(isinstance(each, moves.Interrupt) for each in self.asides(holder))
        is_asked = can_strike and not stance.forbears and stance.control != "confused"
        return holder if is_asked else NOBODY

    def default(self) -> moves.Answer | None:
        """The obvious answer. There is none to a roll."""
        match self.prompt.kind:
            case "declare":
                return moves.Begin()
            case "turn":
                return moves.DoDeed(tactics.default_turn(self, self.prompt.who))
            case "parry":
                return self.default_parry(self.state.agenda[0])
            case "choice":
                return moves.Decide(uses.choices(self, self.state.agenda[0])[0].key)
            case "ruling" | "resolve":
                return moves.Rule(self.prompt.ruling in ("save", "resolve"))
            case "number":
                return moves.TypedNumber(
                    blow_effects.effect_of(self, self.state.agenda[0]).amount or 1
                )
            case "roll" | "captive" | "over":
                return None
            case _:
                assert_never(self.prompt.kind)

    def push(self, move: Move) -> None:
        """A move that is refused changes nothing."""
        if isinstance(move, moves.Answer):
            self.answer(move)
        elif isinstance(move, moves.Aside):
            self._aside(move)
        else:
            stood = set(filter(self.is_standing, self.everyone))
            gm_edits.edit(self, move)
            is_recalled = isinstance(move, moves.SetStatus) and move.status == "standing"
            if is_recalled or set(filter(self.is_standing, self.everyone)) - stood:
                endings.reopen(self)
        self.prompt = self.advance()

    def answer(self, move: moves.Answer) -> None:  # noqa: C901
        """Takes an answer to the prompt, and goes no further."""
        prompt, agenda = self.prompt, self.state.agenda
        match prompt.kind, move:
            case "declare", moves.Declare(who, deed):
                self._declare(who, _tidied(deed))
            case "declare", moves.Begin():
                rounds.begin(self)
            case "roll", moves.Rolled(total, shown) if prompt.purpose:
                if not shown and not dice.possible(prompt.wanted, total):
                    raise Refused(f"{prompt.dice} cannot show {total}.")
                self._take_roll(
                    prompt.purpose, replace(move, shown=shown or f"{prompt.dice} [{total}]")
                )
            case "choice", moves.Decide(key):
                if key not in (each.key for each in uses.choices(self, agenda[0])):
                    raise Refused(f"{self.name(prompt.who)} has no such choice.")
                uses.choose(self, agenda.pop(0), key)
            case "turn", moves.DoDeed(deed):
                deed = _tidied(deed)
                if reason := legality.why_not_now(self, prompt.who, deed):
                    raise Refused(reason)
                self._follow_target(prompt.who, deed)
                turns.take_turn(self, agenda.pop(0).who, deed)
            case "parry", moves.Parry():
                if move.way != "none" and move not in self.parries(agenda[0]):
                    raise Refused(f"{self.name(prompt.who)} has no such parry left.")
                blows.choose_parry(self, agenda.pop(0), move)
            case "ruling" | "resolve", moves.Rule(yes) if prompt.ruling:
                steps.take_ruling(self, agenda.pop(0), prompt.ruling, yes)
            case "number", moves.TypedNumber(amount):
                self.stance(prompt.who).things[agenda[0].thing] = gm_edits.modest(amount, 1)
                agenda[0] = replace(agenda[0], do="damage")
            case _:
                raise Refused(NOT_NOW)

    def _take_roll(self, purpose: RollKind, rolled: moves.Rolled) -> None:
        step, kind = self.state.agenda.pop(0), f"{self.prompt.who} {purpose}"
        try:
            steps.take_roll(self, step, purpose, rolled)
        except Refused:  # A total alone may not settle a check.
            self.then(step)
            raise
        self.state.thrown[kind] = self.state.thrown.get(kind, 0) + 1

    def _declare(self, who: int, deed: Deed) -> None:
        gm_edits.must_exist(self, [who])
        if not self.can_act(who):
            raise Refused(f"{self.name(who)} cannot act this round.")
        if reason := legality.why_not(self, who, deed):
            raise Refused(reason)
        stance = self.stance(who)
        stance.habit = tactics.habit_after(self, stance.habit, deed)
        stance.at_prisoner = deeds.strikes_prisoner(self, who, deed)
        self.intend(who, deed)

    def intend(self, who: int, deed: Deed) -> None:
        self.stance(who).deed = deed
        if deed.target != NOBODY and deeds.is_hostile(self, deed):
            self.stance(who).foe = deed.target

    def _follow_target(self, who: int, deed: Deed) -> None:
        """Next round's default stays on the one who was picked when the turn came."""
        stance = self.stance(who)
        habit = stance.habit
        if not self.rules.declares and stance.control == "asked":
            stance.habit = tactics.habit_after(self, habit, deed)
        elif (
            habit
            and habit.kind == deed.kind == "strike"
            and deed.target not in (NOBODY, habit.target)
        ):
            stance.habit = replace(habit, target=deed.target, thing="")

    def _aside(self, move: moves.Aside) -> None:
        who = gm_edits.must_exist(self, [move.who])[0]
        if move not in self.asides(who) and move != moves.Forbear(self.captor()):
            raise Refused(f"{self.name(who)} cannot do that now.")
        stance = self.stance(who)
        if isinstance(move, moves.Interrupt):
            blow = deeds.blows(self, who, Deed(move=move.move))[0]
            self.then(blow, AgendaStep("settle_one", who, blow.target))
        elif isinstance(move, moves.Forbear):
            stance.forbears = True
        elif isinstance(move, moves.FreeHand):
            self.say(f"{self.name(who)} puts {self.arm(who, stance.hands[1]).name} away.")
            self.wield(who, stance.hands[:1])
        elif isinstance(move, moves.SaveAttack):
            stance.saved += 1
            self.say(f"{self.name(who)} saves an attack to parry with.")
        else:
            self.say(f"{self.name(who)} lets {self.name(stance.holds)} go.")
            self.let_go(who)


def _tidied(deed: Deed) -> Deed:
    return replace(deed, thing=gm_edits.label(deed.thing) if deed.thing.strip() else "")

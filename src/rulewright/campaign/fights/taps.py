"""Playing a fight. A tap names the version that it was made against, and writes one entry."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from rulewright.campaign.actions import gm
from rulewright.campaign.fights import amount_input, sheet_endings
from rulewright.campaign.fights.step_history import award_for, standing_cause, step_of
from rulewright.campaign.fights.stored_fight import StoredFight, current_id, field_after, opened
from rulewright.campaign.history import mends
from rulewright.campaign.payloads import FightStep
from rulewright.campaign.visit import Forbidden, Receipt, Visit, writes
from rulewright.combat.tracker import NOBODY, Deed, Fight, autoplay, deeds, moves, suggestions
from rulewright.combat.tracker.moves import Move
from rulewright.errors import Refused
from rulewright.store import Entry

# The players tap on while the GM fills in a form, and that must not spoil the form.
_IN_ANY_ROUND = (
    moves.Hurt | moves.SetHitPoints | moves.Afflict | moves.Cure | moves.Join | moves.SetStatus
    | moves.SetControl | moves.Wield | moves.SetThing | moves.Reveal | moves.End
)  # fmt: skip
_IN_ANY_ORDER = _IN_ANY_ROUND | moves.Declare | moves.Begin | moves.Reorder | moves.Surprise


class Stale(Refused):
    """Someone else tapped first. The page should show the fight as it now stands."""


@writes
def tap(
    visit: Visit, fight: str, version: int, *chosen: Move, faces: Sequence[int] = ()
) -> Receipt:
    """Makes the moves, and plays on up to the next thing that a person must do.

    The round starts once there is nobody left to declare. `faces` are real dice for the
    roll that the moves lead straight to.
    """
    if not chosen:
        raise Refused("Choose something to do.")
    in_any_order = all(isinstance(move, _IN_ANY_ORDER) for move in chosen)
    in_any_round = all(isinstance(move, _IN_ANY_ROUND) for move in chosen)
    stored = _at(visit, fight, version, in_any_order, in_any_round)
    playing_now = stored.fight
    answering, was_waiting = playing_now.prompt.who, bool(_awaited(playing_now))
    for move in chosen:
        _authorise(stored, move)
        if isinstance(move, moves.Begin) and playing_now.prompt.kind == "declare":
            suggestions.declare_for_the_rest(playing_now)
        playing_now.push(move)
    if faces and answering not in (NOBODY, playing_now.prompt.who):
        raise Refused("That leads to no roll of theirs, so the dice were not used.")
    if faces:
        _roll(stored, faces)
    if was_waiting and playing_now.prompt.kind == "declare" and not playing_now.awaited():
        has_declared = any(stance.deed for stance in playing_now.state.stances)
        if has_declared or any(isinstance(move, moves.SetControl) for move in chosen):
            playing_now.push(moves.Begin())
    return _played_on(stored)


@writes
def roll(visit: Visit, fight: str, version: int, faces: Sequence[int] = ()) -> Receipt:
    """Answers the roll that is waited for: with real dice, or without any by the app's."""
    stored = _at(visit, fight, version)
    _roll(stored, faces)
    return _played_on(stored)


@writes
def roll_initiative(
    visit: Visit, fight: str, version: int, rolls: Mapping[int, Sequence[int]]
) -> Receipt:
    """Real dice for any of those who have yet to roll, in any order. No faces: the app's."""
    if not rolls:
        raise Refused("Type at least one roll.")
    stored = _at(visit, fight, version, in_any_order=True)
    for who, faces in rolls.items():
        stored.fight.call_on(who)
        _roll(stored, faces)
    return _played_on(stored)


@writes
def undo(visit: Visit, fight: str, version: int) -> Receipt:
    """Takes back the award or the last tap, with all that played itself after it."""
    visit.must_be_gm()
    stored = _at(visit, fight, version)
    given = award_for(visit.campaign.ledger, stored.start)
    last = visit.campaign.ledger.get(max(stored.version, given.id if given else 0))
    assert last is not None
    return mends.undo(visit, standing_cause(visit.campaign.ledger, last) or last.id)


@writes
def hurt(
    visit: Visit,
    fight: str,
    version: int,
    targets: Sequence[int],
    amount: str,
    heals: bool = False,
    pool: str = "",
) -> Receipt:
    """The amount is a number, or dice that are rolled once for all the targets."""
    visit.must_be_gm()
    stored = opened(visit, fight)
    rolled = amount_input.rolled(amount, Random(f"{stored.seed}\t{stored.version}"))
    harm = -rolled.total if heals else rolled.total
    return tap(visit, fight, version, moves.Hurt(tuple(targets), harm, rolled.shown, pool))


@writes
def award(
    visit: Visit, fight: str, amount: int, holders: Sequence[str], split: bool = True
) -> Receipt:
    visit.must_be_gm()
    sheet_endings.write_end(visit)
    stored = opened(visit, fight)
    spoils = stored.fight.combat.award
    if spoils is None or not stored.fight.is_over:
        raise Refused("An award comes at the end of a fight, in a game that gives one.")
    if is_awarded(stored):
        raise Refused("This fight's award has been given. Undo or correct it in the log.")
    currency = visit.rules.currencies.need(spoils.currency)
    request = gm.award_request(visit, amount, currency.name, holders, split)
    return visit.submit(request, stored.name, answers=stored.start)


def is_awarded(stored: StoredFight) -> bool:
    """A fight that has been opened again, and has ended again, may earn another award."""
    given = award_for(stored.visit.campaign.ledger, stored.start)
    return given is not None and not any(step.outcome for step in _taps_since(stored, given))


def paid_for(stored: StoredFight) -> set[int]:
    """Those who were out of the fight when an award was given for an earlier ending."""
    ledger = stored.visit.campaign.ledger
    given = award_for(ledger, stored.start)
    if given is None or is_awarded(stored):
        return set()
    *_, oldest = _taps_since(stored, given)
    ending = ledger.get(oldest.after)
    assert ending is not None
    then = field_after(stored.visit, ending)
    return {who for who in then.everyone if not then.is_standing(who)}


def _taps_since(stored: StoredFight, entry: Entry) -> Iterator[FightStep]:
    number = stored.version
    while number > entry.id and (step := step_of(stored.visit.campaign.ledger.get(number))):
        yield step
        number = step.after


def _at(
    visit: Visit, fight: str, version: int, in_any_order: bool = False, in_any_round: bool = False
) -> StoredFight:
    """What everyone does at once is good for its whole round, whoever else has tapped since."""
    stored = opened(visit, fight)
    if fight != current_id(visit):
        raise Refused("Another fight has started since this one.")
    if version == stored.version:
        return stored
    seen = step_of(visit.campaign.ledger.get(version))
    is_same_round = seen is not None and seen.round == stored.fight.state.round
    if seen and seen.fight == fight and (in_any_round or (in_any_order and is_same_round)):
        return stored
    raise Stale("The fight has moved on. Look again, and then choose.")


def _awaited(fight: Fight) -> list[int]:
    return fight.awaited() if fight.prompt.kind == "declare" else []


def _authorise(stored: StoredFight, move: Move) -> None:
    match move:
        case moves.Rolled():
            raise Refused("Type the dice, or let the app roll them.")
        case _ if isinstance(move, moves.Declare | moves.Aside):
            _must_play(stored, move.who)
        case moves.DoDeed() if (captor := stored.fight.captor()) != NOBODY:
            raise Refused(f"{stored.fight.name(captor)} answers first.")
        case moves.DoDeed() | moves.Parry() | moves.Decide():
            _must_play(stored, stored.fight.prompt.who)
        case moves.SetControl():
            for who in move.targets:
                _must_play(stored, who)
        case _:
            stored.visit.must_be_gm()


def _must_play(stored: StoredFight, who: int) -> None:
    if not stored.plays(who):
        raise Forbidden("That is for someone else to answer.")


def _roll(stored: StoredFight, faces: Sequence[int]) -> None:
    prompt = stored.fight.prompt
    if prompt.kind != "roll":
        raise Refused("No roll is being waited for, so the dice were not used.")
    _must_play(stored, prompt.who)
    throw = autoplay.seeded(stored.seed)
    stored.fight.push(autoplay.typed(prompt, faces) if faces else throw(prompt))


def _played_on(stored: StoredFight) -> Receipt:
    throw = autoplay.seeded(stored.seed)
    autoplay.play_on(stored.fight, throw)
    while parry := _foregone_parry(stored):
        stored.fight.push(parry)
        autoplay.play_on(stored.fight, throw)
    return stored.save()


def _foregone_parry(stored: StoredFight) -> moves.Parry | None:
    """The GM is spared a character's one free parry, if no other blow is coming to keep it for."""
    fight, who = stored.fight, stored.fight.prompt.who
    holder = stored.holder(who) if fight.prompt.kind == "parry" else None
    if holder is None or holder.seat or fight.stance(who).real_dice:
        return None
    blow, *later = fight.state.agenda
    ways = fight.parries(blow)
    to_act = (foe for foe in fight.foes(who) if not fight.stance(foe).acted)
    aims = [deeds.target_of(fight, foe, fight.stance(foe).deed or Deed()) for foe in to_act]
    aims += [step.target for step in later if step.do == "attack"]
    return ways[0] if len(ways) == 1 and ways[0].way == "free" and who not in aims else None

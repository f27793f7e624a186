"""Reading a fight. This and the modules that it calls decide what a player may know of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rulewright.campaign.fights import action_menus, fight_log, menus, secrecy, taps, views
from rulewright.campaign.fights.combatant_views import combatant
from rulewright.campaign.fights.real_dice import entry_now
from rulewright.campaign.fights.step_history import head_of, step_of, steps_back
from rulewright.campaign.fights.stored_fight import StoredFight, current_id, opened
from rulewright.campaign.fights.terms import terms_of
from rulewright.campaign.visit import Visit, reads
from rulewright.combat.loop.records import UNROLLED
from rulewright.combat.loop.sequence import place_in_order
from rulewright.combat.tracker import NOBODY, Fight, suggestions
from rulewright.combat.tracker.moves import Prompt
from rulewright.errors import Refused
from rulewright.sheet.wording import listed

GMS_OWN = ("ruling", "number", "resolve")


@reads
def current(
    visit: Visit,
    targets: Mapping[int, int] | None = None,
    toggled: Collection[str] = (),
    folds: bool = False,
) -> views.FightView | None:
    """The latest fight, which stays on view once it is over. None if there has been none."""
    fight_id = current_id(visit)
    return fight_view(visit, fight_id, targets, toggled, folds) if fight_id else None


@reads
def fight_view(
    visit: Visit,
    fight_id: str,
    targets: Mapping[int, int] | None = None,
    toggled: Collection[str] = (),
    folds: bool = False,
) -> views.FightView:
    """`targets` are those that combatants' menus aim at. The GM gets an NPC's by naming it here.

    `toggled` are the ticks that have been changed in those menus. If it `folds`, the GM gets only
    the default of each other declaration.
    """
    stored = opened(visit, fight_id)
    fight, state = stored.fight, stored.fight.state
    shown = [who for who in fight.everyone if visit.is_gm or fight.stance(who).status != "removed"]
    known = _as_known(stored)
    found = _menus(stored, known, targets or {}, toggled, folds)
    asked = (who for who in fight.everyone if stored.plays(who))
    prompt = _prompt(stored, known, found)
    asides = (each for who in asked for each in _asides(known, who) if each not in prompt.options)
    return views.FightView(
        id=fight_id,
        name=stored.name,
        version=stored.version,
        round=state.round,
        volley=state.volley,
        is_over=fight.is_over,
        winner=fight.winner,
        prompt=prompt,
        combatants=tuple(combatant(stored, known, who) for who in shown),
        order=tuple(who for who in _in_order(stored) if who in shown),
        menus=tuple(found),
        waiting_for=tuple(_waiting_for(fight)),
        asides=tuple(asides),
        log=fight_log.log(stored, state.round - 1),
        conditions=_condition_names(fight),
        can_undo=visit.is_gm and fight_id == current_id(visit),
        is_untouched=stored.version == stored.start,
        award=_award(stored),
        summons=_summons(stored),
        can_parry=fight.combat.parry is not None,
        defence_name=fight.combat.defence_name if fight.combat.defence else "",
        terms=terms_of(stored.rules),
        declares=fight.rules.declares,
        has_secrets=visit.is_gm and any(map(fight.is_secret, fight.everyone)),
    )


@reads
def action_list(
    visit: Visit, fight_id: str, who: int, target: int, group: str, search: str = ""
) -> tuple[views.ListedAction, ...]:
    return action_menus.listed(*_choosing(visit, fight_id, who, target), group, search)


@reads
def action_aim(
    visit: Visit, fight_id: str, who: int, target: int, action: str, ticked: Sequence[str] = ()
) -> views.ActionAim:
    return action_menus.aim(*_choosing(visit, fight_id, who, target), action, ticked)


def _as_known(stored: StoredFight) -> Fight:
    fight = stored.fight
    return suggestions.with_foes_picked(
        fight if stored.visit.is_gm else secrecy.as_players_see(fight)
    )


def _choosing(visit: Visit, fight_id: str, who: int, target: int) -> tuple[Fight, views.Menu]:
    stored = opened(visit, fight_id)
    known = _as_known(stored)
    if who not in _choosers(stored, known, [who]):
        raise Refused("That can no longer be chosen. Look at the fight again.")
    return known, menus.menu(known, who, target)


@reads
def place_in_fight(visit: Visit, holder: str) -> int | None:
    """Of a character who stands in the fight that is under way, if this viewer plays them."""
    fight_id = current_id(visit)
    stored = opened(visit, fight_id) if fight_id else None
    if stored is None or stored.fight.is_over:
        return None
    own = filter(stored.plays, filter(stored.fight.is_present, stored.fight.everyone))
    return next((who for who in own if stored.fight.fighters[who].holder == holder), None)


@reads
def summons(visit: Visit) -> views.Summons | None:
    """None unless a fight is under way."""
    fight_id = current_id(visit)
    stored = opened(visit, fight_id) if fight_id else None
    if stored is None or stored.fight.is_over:
        return None
    return views.Summons(stored.name, stored.fight.state.round, _summons(stored))


@reads
def past(visit: Visit) -> list[views.PastFight]:
    """Every fight, newest first."""
    ledger, found = visit.campaign.ledger, list[views.PastFight]()
    for entry in reversed(ledger.of_kind("fight")):
        start = None if entry.undone else step_of(entry)
        head = head_of(ledger, start.fight) if start else None
        if start and head and (last := step_of(head)):
            outcomes = (step.outcome for step in steps_back(ledger, head.id) if step.outcome)
            outcome = next(outcomes, "")
            if not found:  # Only the latest can be under way.
                latest = opened(visit, start.fight).fight
                outcome = latest.prompt.text if latest.is_over else ""
            found.append(views.PastFight(start.fight, start.name, entry.at, last.round, outcome))
    return found


@reads
def whole_log(visit: Visit, fight_id: str) -> tuple[views.LineView, ...]:
    return fight_log.log(opened(visit, fight_id))


def _condition_names(fight: Fight) -> tuple[str, ...]:
    given = (each.name for each in fight.rules.game.conditions.values() if not each.when)
    return tuple(dict.fromkeys([*(each.name for each in fight.combat.conditions.values()), *given]))


def _in_order(stored: StoredFight) -> list[int]:
    """Those who have a count."""
    fight = stored.fight

    def work_out() -> list[int]:
        field = fight.as_field()
        counted = (each for each in field.fighters if each.count != UNROLLED)
        places = {
            e.place: (not fight.stance(e.place).in_volley, place_in_order(field, e))
            for e in counted
        }
        return sorted(places, key=places.__getitem__)

    return stored.visit.campaign.database.shared(("order", stored.version), work_out)


def _asides(fight: Fight, who: int) -> list[views.MenuOption]:
    """Saving an attack is not offered to those who play themselves."""
    stance = fight.stance(who)
    return menus.asides(fight, who) if stance.control == "asked" or stance.holds != NOBODY else []


def _menus(
    stored: StoredFight,
    fight: Fight,
    targets: Mapping[int, int],
    toggled: Collection[str],
    folds: bool,
) -> list[views.Menu]:
    found = []
    for who in _choosers(stored, fight, targets):
        if folds and stored.visit.is_gm and fight.prompt.kind == "declare" and who not in targets:
            found.append(menus.menu(fight, who, is_folded=True))
            continue
        menu = menus.menu(fight, who, targets.get(who, NOBODY), toggled if who in targets else ())
        found.append(replace(menu, groups=action_menus.groups(fight, who)))
    return found


def _choosers(stored: StoredFight, fight: Fight, named: Collection[int]) -> list[int]:
    is_turn = fight.prompt.kind == "turn" and fight.captor() == NOBODY
    choosing = [fight.prompt.who] if is_turn else []
    if fight.prompt.kind == "declare" and fight.rules.declares:
        able = filter(fight.can_act, fight.everyone)
        choosing = [who for who in able if _declares(fight, who) or who in named]
    return list(filter(stored.plays, choosing))


def _declares(fight: Fight, who: int) -> bool:
    return fight.stance(who).control == "asked" or fight.stance(who).deed is not None


def _waiting_for(fight: Fight) -> list[int]:
    if fight.prompt.kind == "declare":
        return fight.awaited()
    return [who for who in fight.without_initiative() if fight.stance(who).real_dice]


def _asked(stored: StoredFight) -> Prompt:
    """The fight's own prompt, unless a captive's captor must answer before it."""
    fight = stored.fight
    captor, prompt = fight.captor(), fight.prompt
    if captor == NOBODY:
        is_reworded = prompt.public_text and not stored.visit.is_gm
        return replace(prompt, text=prompt.public_text) if is_reworded else prompt
    captive, name = fight.name(fight.prompt.who), fight.name(captor)
    return Prompt("captive", f"{captive} is about to struggle. Does {name} strike first?", captor)


def _summons(stored: StoredFight) -> str:
    """The GM can answer for anyone, but is called only for what no player will answer."""
    fight, prompt = stored.fight, _asked(stored)

    def is_own(who: int) -> bool:
        holder = stored.holder(who)
        is_played = holder is not None and bool(holder.seat)
        return not is_played if stored.visit.is_gm else stored.plays(who)

    if own := [fight.name(who) for who in _waiting_for(fight) if is_own(who)]:
        wanted = "Declare" if prompt.kind == "declare" else "Roll initiative"
        return f"{wanted} for {listed(own)}."
    if prompt.kind in GMS_OWN or (prompt.kind == "declare" and not fight.awaited()):
        return prompt.text if stored.visit.is_gm else ""
    return prompt.text if prompt.who != NOBODY and is_own(prompt.who) else ""


def _prompt(stored: StoredFight, fight: Fight, found: list[views.Menu]) -> views.PromptView:
    prompt, is_gm = _asked(stored), stored.visit.is_gm
    key = f"{fight.state.round}-{prompt.kind}-{prompt.who}-{sum(fight.state.thrown.values())}"
    if prompt.kind in ("declare", "over"):
        options = menus.answers(fight) if is_gm else []
        mine = bool(options or found)
        return views.PromptView(prompt.kind, prompt.text, NOBODY, mine, "", tuple(options), key)
    is_gms = prompt.kind in GMS_OWN
    if is_gm or (not is_gms and stored.plays(prompt.who)):
        options = list(found[0].options) if prompt.kind == "turn" else menus.answers(fight)
        if prompt.kind == "captive":
            options = menus.before_the_captive(fight)
        entry = entry_now(fight)
        return views.PromptView(
            prompt.kind, prompt.text, prompt.who, True, prompt.dice, tuple(options), key, entry
        )
    text = f"Waiting for {'the GM' if is_gms else fight.name(prompt.who)}."
    dice = prompt.dice if prompt.purpose == "initiative" else ""
    return views.PromptView(prompt.kind, text, prompt.who, False, dice, (), key)


def _award(stored: StoredFight) -> views.AwardView | None:
    fight, spoils = stored.fight, stored.fight.combat.award
    party = {who: stored.holder(who) for who in fight.everyone if not fight.fighters[who].npc}
    holders = tuple(holder.id for holder in party.values() if holder and holder.in_party)
    if not (spoils and holders and fight.is_over and stored.visit.is_gm):
        return None
    sides, paid = {fight.fighters[who].side for who in party}, taps.paid_for(stored)
    beaten = (
        fighter.worth
        for who, fighter in enumerate(fight.fighters)
        if fighter.side not in sides
        and who not in paid
        and not fight.is_standing(who)
        and fight.stance(who).status != "removed"
    )
    currency = stored.rules.currencies.need(spoils.currency).name
    return views.AwardView(sum(beaten), currency, holders, taps.is_awarded(stored))

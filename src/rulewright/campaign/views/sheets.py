"""Reading sheets: one whole, the party at a glance, and the odds of a check."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from rulewright.campaign.actions import rolls
from rulewright.campaign.history.earnings import earned
from rulewright.campaign.views import sheet_cache
from rulewright.campaign.views.play import play_status, play_view
from rulewright.campaign.views.recall import recalled
from rulewright.campaign.views.records import (
    AdjustmentView,
    Balance,
    CheckView,
    ChoiceView,
    Figure,
    Glance,
    Section,
    SheetView,
    TrackView,
    TraitGroup,
)
from rulewright.campaign.views.sheet_cache import KnownSheet
from rulewright.campaign.views.track_cache import TrackCache
from rulewright.campaign.views.tracks import check_view, figure, figures, in_tree_order, track_view
from rulewright.campaign.visit import Holder, Visit, reads
from rulewright.errors import Refused
from rulewright.formula.work_limit import bounded
from rulewright.rules import Currency, Ladder, Rollable, Ruleset, Track, Trait
from rulewright.rules.sale import is_for_sale
from rulewright.rules.secrets import kept_from
from rulewright.sheet import Account, Particular, Sheet
from rulewright.sheet.advancement.choices import legal_options, open_choices
from rulewright.sheet.advancement.creation import conversions
from rulewright.sheet.checks.attempts import kind_of, track_to_roll
from rulewright.sheet.checks.contests import Winner, contest_odds
from rulewright.sheet.effects import counts_rounds
from rulewright.sheet.flags import fault_flag, flags, has_secret_flags
from rulewright.sheet.gear import count_of
from rulewright.sheet.wording import (
    adjustment_text,
    alike,
    choices_label,
    is_secret_adjustment,
    money,
)


@reads
def sheet_view(visit: Visit, holder: str, workings: bool = True) -> SheetView:
    """It is twice as quick without the workings, which a page shows only on request."""
    return _view_of(visit, visit.holder(holder), workings)


@reads
def party(visit: Visit, workings: bool = True) -> list[SheetView]:
    """The sheets that this viewer may open, but for the retired."""
    return [_view_of(visit, holder, workings) for holder in visit.in_play()]


@reads
def glances(visit: Visit) -> list[Glance]:
    """Of the same sheets as `party`, and several times as quick."""

    def of(holder: Holder) -> Glance:
        known, secrets = sheet_cache.of(visit, holder, workings=False), visit.is_gm
        return known.answer(
            ("glance", holder, secrets),
            lambda: _glance(known, holder, secrets),
        )

    return list(map(of, visit.in_play()))


@reads
def anyone_counts_rounds(visit: Visit) -> bool:
    held = (sheet_cache.of(visit, each, workings=False).sheet for each in visit.in_play())
    return any(counts_rounds(visit.rules, each.holdings) for each in held)


@reads
def odds(
    visit: Visit,
    holder: str,
    track: str,
    mod: int = 0,
    target: int | None = None,
    options: Sequence[str] = (),
) -> CheckView:
    """Raises Refused if the check cannot be rolled."""
    sheet = visit.sheet(visit.holder(holder), explaining=True)
    view = check_view(sheet, track_to_roll(visit.rules, track), mod, target, options)
    if view.reasons:
        raise Refused(*view.reasons)
    return view


@reads
def party_odds(
    visit: Visit, track: str, mod: int = 0, target: int | None = None
) -> list[tuple[Holder, CheckView]]:
    """Everyone's chance at one track, without workings."""
    found = track_to_roll(visit.rules, track)
    kind = kind_of(visit.rules, found)
    holders = [each for each in visit.in_play() if each.kind == kind]
    return [(each, _odds_of(visit, each, found, mod, target)) for each in holders]


@reads
def odds_of_contest(
    visit: Visit, actor: rolls.Side, opponent: rolls.Side
) -> dict[Winner, Fraction]:
    first, second = (
        rolls.attempt(visit, visit.holder(side.holder), side.track, side.mod, None, side.options)
        for side in (actor, opponent)
    )
    return contest_odds(first, second)


@bounded
def sections(
    rules: Ruleset, tracks: Iterable[Track], view_of: Callable[[Track], TrackView]
) -> tuple[Section, ...]:
    by_ladder: dict[str, list[Track]] = {ladder: [] for ladder in rules.ladders}
    for track in tracks:
        by_ladder[track.ladder].append(track)
    found = []
    for key, members in by_ladder.items():
        ladder = rules.ladders[key]
        # The order of picks can matter to the rules. Any other list is easier by name.
        ordered = in_tree_order(rules, members, by_name=ladder.pick is None)
        listed = {track.id for track in ordered}
        views = map(view_of, ordered)
        if ordered:
            found.append(Section(ladder, tuple(_nested(rules, view, listed) for view in views)))
    return tuple(found)


def _nested(rules: Ruleset, view: TrackView, listed: set[str]) -> TrackView:
    """A track is indented only under what is on the list. A parent that is not there is named."""
    parents = rules.parents_of(view.track)
    if all(parent.id in listed for parent in parents):
        return view
    name = view.listed_name
    if parents[-1].id not in listed:
        name = f"{name}, under {parents[-1].name}"
    return replace(view, listed_name=name, depth=sum(parent.id in listed for parent in parents))


def ladders_on_sale(sheet: Sheet, secrets: bool) -> list[Ladder]:
    """Those in which this viewer could buy something for this sheet, as it now stands."""
    rules = sheet.rules
    known = {each.id for each in rules.currencies.values() if secrets or not each.secret}
    sold = (e for e in rules.ladders.values() if is_for_sale(e, sheet.kind, sheet.finished))
    return [each for each in sold if each.currency in known and rules.tracks_on(each)]


def _view_of(visit: Visit, holder: Holder, workings: bool) -> SheetView:
    known = sheet_cache.of(visit, holder, workings)

    def build() -> SheetView:
        in_all = known.answer("earned", partial(earned, visit, holder.id))
        return _with_earned(visit.rules, _view(known, holder, visit.is_gm, priced=False), in_all)

    return known.answer(("view", holder, visit.is_gm), build)


def _odds_of(
    visit: Visit, holder: Holder, track: Rollable, mod: int, target: int | None
) -> CheckView:
    known = sheet_cache.of(visit, holder, workings=False)
    question = ("odds", type(track), track.id, mod, target)
    return known.answer(question, partial(check_view, known.sheet, track, mod, target))


def with_earnings(visit: Visit, view: SheetView) -> SheetView:
    """They come from the log, and not from the holdings."""
    return _with_earned(visit.rules, view, earned(visit, view.holder.id))


def _with_earned(rules: Ruleset, view: SheetView, in_all: Counter[str]) -> SheetView:
    balances = []
    for balance in view.balances:
        if amount := in_all[balance.id]:
            text = money(amount, rules.currencies[balance.id])
            balance = replace(balance, earned=amount, earned_text=text)
        balances.append(balance)
    return replace(view, balances=tuple(balances))


def view_of_sheet(sheet: Sheet, holder: Holder, secrets: bool, priced: bool = False) -> SheetView:
    """Pricing each track's next step takes longer than all the rest, and a sheet shows no price."""
    return _view(KnownSheet(sheet), holder, secrets, priced)


@bounded
def _glance(known: KnownSheet, holder: Holder, secrets: bool) -> Glance:
    sheet = known.sheet.seen_by(secrets)
    rules, status = sheet.rules, play_status(sheet, secrets)
    amiss = known.answer(
        ("flags", secrets and has_secret_flags(sheet)), partial(flags, sheet, secrets)
    )
    values = figures(sheet, (each for each in rules.values.values() if each.kind == sheet.kind))
    return Glance(
        holder=holder,
        kind=rules.kinds.name_of(sheet.kind),
        summary=_summary(sheet),
        balances=tuple(_balances(sheet, secrets)),
        values=tuple(_wounded(sheet, each) for each in values),
        choices=tuple(_choices(sheet)),
        adjustments=tuple(
            AdjustmentView(each, adjustment_text(rules, each))
            for each in sheet.bonuses.adjustments
            if secrets or not is_secret_adjustment(rules, each)
        ),
        flags=_with_faults((*amiss, *status.faults), values),
        damage_taken=sheet.damage_taken,
        marks=tuple(sheet.holdings.items(Account.MARK)),
        play=status,
    )


@bounded
def _view(known: KnownSheet, holder: Holder, secrets: bool, priced: bool) -> SheetView:
    sheet = known.sheet.seen_by(secrets)
    rules, holdings, glance = sheet.rules, sheet.holdings, _glance(known, holder, secrets)
    own = (score for score in rules.scores.values() if score.kind == sheet.kind)
    scores = tuple(figure(sheet, score, partial(sheet.score, score)) for score in own)
    # Where the rules keep no secret, the GM and the player see the same tracks.
    sees_all = not kept_from(rules, secrets).currencies
    play = play_view(sheet, secrets, glance.play)
    held = known.answer(("sections", priced, sees_all), partial(_held, sheet, secrets, priced))
    of_tracks = (each for section in held for track in section.tracks for each in track.values)
    amiss = _with_faults((*glance.flags, *play.faults), (*scores, *of_tracks))
    glance = replace(glance, play=play, flags=amiss)
    return SheetView(
        **vars(glance),
        scores=scores,
        sections=held,
        groups=tuple(_groups(sheet, secrets)),
        has_plan=bool(holdings.particular(Particular.PLAN)),
        notes=holdings.particular(Particular.NOTES),
        gm_notes=holdings.particular(Particular.GM_NOTES) if secrets else "",
        choice_cards=tuple(_choice_cards(sheet)),
        has_shop=bool(ladders_on_sale(sheet, secrets)),
        checks=dict(recalled(_checks, sheet, secrets)),
    )


def _with_faults(amiss: Iterable[str], shown: Iterable[Figure]) -> tuple[str, ...]:
    """Adds why any figure is missing. Many may be for one reason, which is given once."""
    faults = (fault_flag(each.working.arithmetic) for each in shown if each.is_faulty)
    return tuple(dict.fromkeys((*amiss, *faults)))


def _checks(sheet: Sheet, secrets: bool) -> Iterator[tuple[str, CheckView]]:
    rolled = (each for each in sheet.rules.rolled_figures if each.kind == sheet.kind)
    return ((each.id, check_view(sheet, each)) for each in rolled)


def _held(sheet: Sheet, secrets: bool, priced: bool) -> tuple[Section, ...]:
    rules = sheet.rules
    held = rules.tracks.in_order({*sheet.holdings.items(Account.STEP), *_banked_in(sheet, secrets)})
    if sheet.explaining or priced:
        return sections(rules, held, partial(track_view, sheet, secrets=secrets, priced=priced))
    return sections(rules, held, TrackCache(sheet, secrets, priced).view)


def _wounded(sheet: Sheet, shown: Figure) -> Figure:
    combat = sheet.rules.book.combat
    is_life = combat is not None and shown.part.id == combat.hit_points
    if is_life and sheet.damage_taken and isinstance(shown.value, int):
        return replace(shown, left=max(0, shown.value - sheet.damage_taken))
    return shown


def _banked_in(sheet: Sheet, secrets: bool) -> Iterator[str]:
    rules = sheet.rules
    for track in rules.tracks.in_order(sheet.holdings.items(Account.BANKED)):
        currency = rules.currencies.get(rules.ladder_of(track).currency)
        if secrets or not (currency and currency.secret):
            yield track.id


def _summary(sheet: Sheet) -> str:
    words = []
    for family, _ in sheet.rules.picks(sheet.kind):
        if isinstance(family, Ladder):
            held = [track for track in sheet.tracks if track.ladder == family.id]
            steps = ((track, sheet.step(track)) for track in held)
            words.append(" / ".join(f"{track.name} {step.name}" for track, step in steps if step))
        else:
            words.append(", ".join(t.name for t in sheet.traits if t.group == family.id))
    return " · ".join(filter(None, words))


def _balances(sheet: Sheet, secrets: bool) -> Iterator[Balance]:
    rules = sheet.rules
    leftovers = {} if sheet.finished else conversions(sheet)
    for currency in rules.currencies.values():
        if not currency.suits(sheet.kind) or (currency.secret and not secrets):
            continue
        amount, becomes = sheet.balance(currency.id), ""
        if currency.id in leftovers and amount >= 0:
            heir = rules.currencies.need(currency.stands_in_for)
            becomes = money(leftovers[currency.id], heir) if secrets or not heir.secret else ""
        idle = bool(currency.stands_in_for if sheet.finished else rules.stand_in_for(currency))
        idle = idle or _buys_nothing(rules, currency)
        text, in_use = money(amount, currency), bool(amount) or not idle
        debt = money(-amount, currency) if amount < 0 else ""
        yield Balance(
            currency.id, currency.name, amount, text, in_use, becomes, debt, bool(currency.coins)
        )


def _buys_nothing(rules: Ruleset, currency: Currency) -> bool:
    """It only prices what is never for sale. One that prices nothing is kept for its own sake."""
    priced = [ladder for ladder in rules.ladders.values() if ladder.currency == currency.id]
    return bool(priced) and not any(map(is_for_sale, priced))


def _groups(sheet: Sheet, is_gm: bool) -> Iterator[TraitGroup]:
    for group in sheet.rules.groups.values():
        held = tuple(trait for trait in sheet.traits if trait.group == group.id)
        wearable = sheet.rules.traits_in(group) if group.worn and group.kind == sheet.kind else []
        wearable = [each for each in wearable if is_gm or each in held or _is_at_hand(sheet, each)]
        if held or wearable:
            yield TraitGroup(group, held, tuple(wearable))


def _is_at_hand(sheet: Sheet, trait: Trait) -> bool:
    item = sheet.rules.item_for(trait)
    return item is None or count_of(sheet, item.id) > 0


def _choices(sheet: Sheet) -> Iterator[ChoiceView]:
    for choice in open_choices(sheet):
        if options := legal_options(sheet, choice):
            yield ChoiceView(choice.id, choice.text, tuple(options))


def _choice_cards(sheet: Sheet) -> Iterator[ChoiceView]:
    for group in alike(each for each in open_choices(sheet) if legal_options(sheet, each)):
        options = tuple(legal_options(sheet, group[0]))
        yield ChoiceView(group[0].id, choices_label(sheet.rules, group), options)

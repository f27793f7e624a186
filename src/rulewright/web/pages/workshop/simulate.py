"""The simulator: a line-up, a fight file or the tracker's fight, and what a change is worth."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from starlette.responses import Response

from rulewright.analysis.simulator import reporting, simulating, staging
from rulewright.analysis.simulator.changes import raised, read_variant
from rulewright.analysis.simulator.results import Scenario, Simulation
from rulewright.analysis.watch import Watch
from rulewright.campaign import NotFound, plans
from rulewright.campaign import simulating as stages
from rulewright.campaign.fights import foes, setup, viewing
from rulewright.errors import Refused
from rulewright.play.fight import Combatant
from rulewright.play.fight.muster import refreshed
from rulewright.sheet import Sheet
from rulewright.sheet.wording import track_at
from rulewright.web.context import Context
from rulewright.web.pages.workshop import sources
from rulewright.web.pages.workshop.answers import own_job, show
from rulewright.web.pages.workshop.jobs import Answer, Work
from rulewright.web.pages.workshop.uploads import Uploads
from rulewright.web.routing import Routes

FIGHTS_OFFERED = (1_000, simulating.USUAL_FIGHTS, 100_000, 1_000_000)

routes = Routes()
_files = Uploads()


@dataclass(frozen=True)
class Tried:
    scenario: Scenario
    change: str
    interval: str
    verdict: str


@dataclass(frozen=True)
class Report:
    simulation: Simulation

    @property
    def span(self) -> str:
        return reporting.span(self.simulation.outcomes[0].wins[self.simulation.side])

    @property
    def rounds(self) -> str:
        return reporting.rounds_text(self.simulation.outcomes[0])

    @property
    def advice(self) -> str:
        return reporting.advice(self.simulation)

    @property
    def variants(self) -> list[Tried]:
        """From best to worst."""
        side, tried = self.simulation.side, []
        for each in sorted(self.simulation.outcomes[1:], key=lambda each: -each.wins[side].count):
            gain = each.gains[side]
            interval = " to ".join(map(reporting.points, gain.interval))
            change = reporting.points(gain.value)
            tried.append(Tried(each.scenario, change, interval, reporting.verdict(gain)))
        return tried


@dataclass
class WhatIfs:
    """What can be varied in the fight that is on show."""

    sides: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    raises: dict[str, dict[str, str]] = field(default_factory=dict)
    """By character, the label of each variant."""


@routes.get("/workshop/simulate")
def page(here: Context) -> Response:
    visit, what_ifs = here.visit, WhatIfs()
    if not (setup.has_fights(visit) or here.text("fight")):
        return show(here, "workshop/no_fights.html", lambda: None)

    def ask() -> Work | None:
        stage, title = _stage(here)
        if stage is None:
            return None
        _offer(here, stage, what_ifs)
        return _work(here, stage, title)

    return show(
        here,
        "workshop/simulate.html",
        ask,
        what_ifs=what_ifs,
        candidates=[] if here.text("fight") else setup.setup_view(visit).candidates,
        foes=[] if here.text("fight") else foes.foes(visit),
        under_way=viewing.summons(visit),
        sources=sources.choices(here),
        offered=FIGHTS_OFFERED,
        usual=simulating.USUAL_FIGHTS,
    )


@routes.post("/workshop/simulate")
def upload(here: Context) -> Response:
    name, data = here.upload("file")
    stages.upload_stage(here.visit, data, name).staged(read_variant(()))
    return here.go(here.at("workshop", "simulate", file=_files.keep(here, name, data)))


@routes.get("/workshop/sample")
def sample(here: Context) -> Response:
    job, number = own_job(here), here.number("number", "The fight's number")
    report = job.answer and job.answer.found
    if not isinstance(report, Report):
        raise NotFound("There is no such simulation.")
    simulation = report.simulation
    fight = simulating.sample(simulation.outcomes[0].scenario, simulation.seed, number)
    return here.render("workshop/sample.html", job=job, number=number, lines=fight.log)


def _stage(here: Context) -> tuple[staging.Stage | None, str]:
    visit = here.visit
    if fight := here.text("fight"):
        tracker = stages.tracker_stage(visit, "" if fight == "latest" else fight)
        return tracker, f"The fight from round {tracker.fight.state.round}"
    if here.text("file"):
        name, data = _files.find(here, here.text("file"))
        return stages.upload_stage(visit, data, name), name
    if "lines" not in here.sent:
        return None, ""
    return stages.lineup_stage(visit, here.texts("party"), here.text("lines")), "The fight"


def _work(here: Context, stage: staging.Stage, title: str) -> Work:
    variants = [*here.texts("vs"), *here.text("typed").splitlines()]
    if here.text("rules") and isinstance(stage, staging.FileStage):
        other = sources.chosen(here)
        label = " ".join(sources.short_name(here, "rules").replace(";", " ").split())
        stage = replace(
            stage, find_rules=lambda name: other if name == label else staging.bundled_rules(name)
        )
        variants.append(f"rules: {label}")
    fights = here.maybe_number("fights", "The number of fights")
    fights = simulating.USUAL_FIGHTS if fights is None else fights
    seed = here.maybe_number("seed", "The seed")
    tactics, side = here.text("tactics"), here.text("side")

    def run(watch: Watch) -> Answer:
        scenarios = staging.scenarios(stage, variants, tactics_for=tactics)
        found = simulating.simulate(scenarios, fights, 1 if seed is None else seed, side, watch)
        tables = [replace(each, chart="bars", unit="%") for each in reporting.tables(found)]
        return Answer("workshop/fought.html", tables, Report(found))

    return Work("simulate", title, (here.position, here.request.url.query), run)


def _offer(here: Context, stage: staging.Stage, what_ifs: WhatIfs) -> None:
    fighters = stage.staged(read_variant(()))[0].fighters
    what_ifs.sides = list(dict.fromkeys(each.side for each in fighters))
    what_ifs.names = [each.name for each in fighters]
    known = {holder.id for holder in here.visit.holders()}
    for fighter in fighters:
        if fighter.holder in known:
            sheet = Sheet(stage.rules, plans.sheet_of(here.visit, fighter.holder).holdings)
            if raises := dict(_raises(fighter, sheet)):
                what_ifs.raises[fighter.name] = raises


def _raises(fighter: Combatant, sheet: Sheet) -> Iterator[tuple[str, str]]:
    """The next step of each track held, if it makes any difference in a fight."""
    today = refreshed(fighter, sheet)
    for track in filter(sheet.steps_ahead, sheet.tracks):
        with suppress(Refused):
            if refreshed(fighter, raised(sheet, fighter.holder, track.name, None)[0]) != today:
                label = track_at(sheet.rules, track, sheet.steps_ahead(track)[0])
                yield f"{fighter.name}: raise {track.name}", label

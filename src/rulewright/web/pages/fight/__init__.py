"""The fight tracker: setting up, playing, the GM's word, and wounds between fights."""

from rulewright.web.pages.fight import edits, mustering, playing, tracker, wounds
from rulewright.web.routing import Routes

FEATURES: list[Routes] = [
    tracker.routes,
    mustering.routes,
    playing.routes,
    edits.routes,
    wounds.routes,
]

"""A new campaign from an export, or on a small game that its GM will make their own."""

from io import BytesIO
from pathlib import Path, PureWindowsPath
from threading import Lock

from starlette.responses import Response

from rulewright.campaign import library
from rulewright.campaign.archive_loading import new_from_archive
from rulewright.campaign.house_rules.starting import small_game
from rulewright.campaign.texts import clean_name
from rulewright.rules import Layer, build
from rulewright.web.context import Context
from rulewright.web.routing import Routes
from rulewright.web.site import Site, key_of

routes = Routes(prefix="")
_lock = Lock()
_loaded: dict[str, Path] = {}
"""By idempotency key, so that a second tap makes no second campaign."""


@routes.post("/campaigns/scratch")
def start_from_nothing(here: Context) -> Response:
    title = clean_name(here.text("title"), "The game's name")
    rules = build((Layer("our-game.toml", small_game(title)),))
    return here.go(f"{here.site.start(title, rules, False, here.key).prefix}/rules")


@routes.post("/campaigns/export")
def start_from_export(here: Context) -> Response:
    name, data = here.upload("export")
    with _lock:
        if here.key not in _loaded:
            path = _place(here.site, here.text("title").strip() or PureWindowsPath(name).stem)
            new_from_archive(path, BytesIO(data), name).close()
            library.remember(path)
            _loaded[here.key] = path
    return here.go(f"{here.site.open(_loaded[here.key]).prefix}/")


def _place(site: Site, title: str) -> Path:
    path = site.named if site.named and not site.named.exists() else library.free_path(title)
    # A campaign whose file was deleted may still be open under that name.
    number = 1
    while site.table(key_of(path)):
        number += 1
        path = library.free_path(f"{title[:50]} {number}")
    return path

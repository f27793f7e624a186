"""One page, at two addresses: within a campaign, and outside for one that will not open."""

from pathlib import Path

from starlette.responses import Response

from rulewright.campaign import NotFound, backups, health
from rulewright.web.context import Context
from rulewright.web.routing import Routes
from rulewright.web.site import key_of

routes = Routes()
rescue = Routes(prefix="/rescue/{key}")


@routes.get("/backups")
def page(here: Context) -> Response:
    """Checking a big file takes a while, so it is done only once a backup has failed."""
    campaign = here.visit.campaign
    fault = health.fault_of(campaign.path) if campaign.keeper.trouble else ""
    return _page(here, campaign.path, fault)


@routes.post("/backups")
def back_up(here: Context) -> Response:
    here.visit.campaign.keeper.back_up()
    return here.go(here.at("backups", made="yes"))


@rescue.get("")
def rescue_page(here: Context) -> Response:
    path = _path(here)
    return _page(here, path, health.fault_of(path))


@rescue.post("/restore")
def restore(here: Context) -> Response:
    path = _path(here)
    restored = backups.restore(path, here.text("backup"))
    table = here.site.open(path)
    table.restored = restored
    return here.go(f"{table.prefix}/backups?restored=yes")


def _path(here: Context) -> Path:
    path = here.site.path_of(here.part("key"))
    if path is None:
        raise NotFound("This campaign has been moved or deleted.")
    return path


def _page(here: Context, path: Path, fault: str) -> Response:
    vault = backups.vault_of(path)
    found = vault.backups()
    return here.render(
        "safety/backups.html",
        key=key_of(path),
        name=path.stem,
        fault=fault,
        backups=found,
        latest=next((each for each in found if each.is_whole), None),
        folder=vault.folder,
        restored=here.table.restored if here.table and here.flag("restored") else None,
    )

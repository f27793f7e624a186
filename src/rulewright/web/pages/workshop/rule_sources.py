"""The rules that the GM may study: today's, earlier versions, bundled games and uploads."""

from starlette.responses import Response

from rulewright.campaign import house_rules
from rulewright.errors import Refused
from rulewright.rules import Ruleset, bundled_names, load
from rulewright.web.context import Context
from rulewright.web.pages.workshop.uploads import Uploads

TODAY = "Today's rules"
_files = Uploads()


def choices(here: Context) -> dict[str, dict[str, str]]:
    """Under each heading, the label of each choice. Players have only today's rules."""
    if not here.is_gm:
        return {}
    earlier = [each for each in house_rules.versions(here.visit) if not each.current]
    versions = {f"version:{e.number}": f"Version {e.number}: {e.what}" for e in earlier[::-1]}
    return {
        "This campaign": {"": TODAY, **versions},
        "Your files": {f"file:{key}": name for key, name in _files.names(here).items()},
        "Bundled games": {f"game:{name}": load(name).name for name in bundled_names()},
    }


def chosen(here: Context, field: str = "rules") -> Ruleset:
    choice = here.text(field)
    if not choice:
        return here.visit.rules
    here.visit.must_be_gm()
    sort, _, key = choice.partition(":")
    if sort == "game" and key in bundled_names():
        return load(key)
    if sort == "version" and key.isdecimal() and len(key) < 10:
        return house_rules.from_version(here.visit, int(key)).rules
    if sort == "file":
        return house_rules.from_upload(here.visit, *_files.find(here, key)).rules
    raise Refused("Pick the rules from the list.")


def short_name(here: Context, field: str) -> str:
    """For a column's heading."""
    rules, (sort, _, key) = chosen(here, field), here.text(field).partition(":")
    if sort == "version":
        return f"Version {int(key)}"
    if sort == "file":
        return _files.find(here, key)[0]
    return TODAY if here.is_gm and not sort else rules.name


def upload(here: Context, *page: str, field: str = "rules") -> Response:
    """Checks and keeps the file, and goes to the page with it chosen."""
    name, data = here.upload("file")
    house_rules.from_upload(here.visit, name, data)
    return here.go(here.at("workshop", *page, **{field: f"file:{_files.keep(here, name, data)}"}))

"""Every page and dialog renders in every game, for the GM and for a player."""

import html
import re
from pathlib import Path

import pytest

from rulewright.rules import bundled_names

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))


@pytest.mark.parametrize("game", [*bundled_names(), *EXAMPLES], ids=lambda game: Path(game).stem)
def test_everything_on_a_sheet_opens(serve, game):
    server = serve(game)
    gm = server.gm()
    holders = list({holder.kind: holder.id for holder in server.visit.holders()}.values())
    for kind in server.visit.rules.kinds:
        draft = gm.write("/new", name=f"New {kind}", kind=kind).headers["hx-redirect"]
        assert "Finish" in gm.get(server.origin + draft).text
    for holder in holders:
        for device in (gm, server.player(holder)):
            pages = ("/", f"/h/{holder}", f"/h/{holder}/shop", f"/history?holder={holder}")
            replies = [device.get(page) for page in pages]
            assert [reply.status_code for reply in replies] == [200] * len(pages), server.errors
            linked = re.findall(r'(?:hx-get|data-live)="([^"]+)"', replies[1].text)
            for address in map(html.unescape, linked):
                assert device.get(server.origin + address).status_code == 200, server.errors


def test_an_uploaded_rules_file_starts_a_campaign_or_says_why_not(serve):
    gm = serve().gm()
    bad = gm.write("/campaigns/upload", files={"rules": ("mine.toml", b"name = ")})
    assert (bad.status_code, "mine.toml:1" in bad.text) == (422, True)
    rules = b'extends = "karil"\nname = "Our Karil"'
    good = gm.write("/campaigns/upload", files={"rules": ("mine.toml", rules)})
    assert "Our Karil" in gm.get(good.headers["hx-redirect"]).text

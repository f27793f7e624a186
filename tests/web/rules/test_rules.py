import json
import re
from pathlib import Path

import pytest

from rulewright.campaign import Campaign, Visit, house_rules
from rulewright.campaign.actions import characters
from rulewright.campaign.house_rules import pending_edits
from rulewright.rulebook import chapters
from rulewright.rulebook.differences import differences
from rulewright.rulebook.editor import effect_forms, forms
from rulewright.rulebook.formula_text import FormulaText
from rulewright.rulebook.part_lists import list_called
from rulewright.rules import Layer, build, bundled_names, load, read_layers
from tests.web.replies import hidden, words

EXAMPLES = sorted(map(str, (Path(__file__).parents[3] / "examples").glob("*.toml")))
GAMES = [*bundled_names(), *EXAMPLES]
PRICE = {"table": "yes", "parts": "skill_price", "row": "Fighter", "column": "General"}


def adopt(gm, **source):
    reply = gm.write("/rules/adopt", **hidden(gm.get("/rules/preview", params=source)))
    assert "adopted" in reply.headers["hx-redirect"]


def price(server):
    return server.visit.rules.tables["skill_price"].cells["Fighter"]["General"]


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(pending_edits.library, "state_folder", lambda: tmp_path / "state")
    opened = []

    def start(rules):
        opened.append(Campaign.new(tmp_path / "test.campaign", rules))
        return Visit(opened[-1])

    yield start
    for campaign in opened:
        campaign.close()


def test_every_page_of_every_game_opens(serve):
    server = serve()
    gm = server.gm()
    for game in GAMES:
        data = read_layers(game)[-1].text
        made = gm.write("/campaigns/upload", files={"rules": ("game.toml", data)}, sample="yes")
        prefix = made.headers["hx-redirect"]
        first = gm.get(prefix + "rules")
        for address in set(re.findall(r'href="([^"]+chapter=[^"&]+)"', first.text)):
            assert words(gm.get(address))
        for page in ("handout", "text", "import", "versions", "export", "preview"):
            assert load(game).name in words(gm.get(f"{prefix}rules/{page}"))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
def test_every_list_can_be_added_to_and_every_form_says_what_is_there(start, game):
    visit = start(load(game))
    draft = house_rules.overlay(visit)
    blocks = (each for chapter in chapters.chapters(draft.rules) for each in chapter.blocks)
    for block in (each for each in blocks if each.sort != "table"):
        for row in block.rows[:2]:
            assert forms.blanks(draft.rules, block.address, row.id)[0].value == (row.name,)
            for place, sentence in effect_forms.effects_of(draft.rules, block.address, row.id):
                assert sentence
                assert effect_forms.blanks(draft.rules, place)
        if block.noun:
            model = forms.usual_model(draft.rules, block.address)
            grown = forms.add(draft, block.address, "Odd Thing", model.id if model else "")
            assert list_called(grown.rules, block.address).parts.find("Odd Thing")
            assert chapters.chapters(grown.rules)


def test_pending_edits_outlast_the_server_and_change_nothing_until_adopted(serve):
    server = serve("karil", process=True)
    gm = server.gm()
    assert gm.write("/rules/cell", **PRICE, typed="1,000").status_code == 204
    refused = gm.write("/rules/cell", **PRICE, typed="lots")
    assert (refused.status_code, "not a number" in refused.text) == (422, True)
    server.stop()
    server.start()
    assert "1 pending edit " in words(server.gm().get("/rules"))
    assert price(server) == 300
    assert "300 becomes 1,000" in words(gm.get("/rules/preview"))

    stale = hidden(gm.get("/rules/preview"))
    gm.write("/rules/cell", **PRICE, typed="900")
    assert gm.write("/rules/adopt", **stale).status_code == 422
    gm.write("/rules/discard")
    assert "No pending edits" in words(gm.get("/rules/bar"))
    gm.write("/rules/undo")
    adopt(gm)
    assert (price(server), words(gm.get("/rules/bar"))) == (900, "")

    holders = (f"/h/{each.id}/rebuild" for each in server.visit.holders())
    address = next(each for each in holders if "carry the debt" in gm.get(each).text)
    assert gm.write(address, **hidden(gm.get(address))).headers["hx-retarget"] == "#toast"
    assert "just the same" in words(gm.get(address))
    adopt(gm, source="version", version=1)
    assert price(server) == 300


def test_pending_edits_keep_what_is_adopted_meanwhile(start):
    visit = start(load("karil"))
    pending_edits.change(
        visit, lambda draft: draft.set_cell("skill_price", "Fighter", "General", "350")
    )
    other = house_rules.overlay(visit).set_cell("skill_price", "Fighter", "Mage", "600")
    other = other.add("traits.kit", "Smuggler", like="Mariner")
    house_rules.adopt(visit, house_rules.from_overlay(visit, other), visit.rules.hash)
    draft = pending_edits.draft(visit)
    row = draft.rules.tables["skill_price"].cells["Fighter"]
    assert (row["General"], row["Mage"], draft.problems) == (350, 600, [])
    assert draft.rules.traits["Smuggler"].grants == visit.rules.traits["Smuggler"].grants


def test_a_problem_stands_beside_its_cause_and_broken_text_is_kept(serve):
    gm = serve("karil").gm()
    gm.write("/rules/add", parts="tracks.skill", name="Juggling")
    blank = {"blank": "price", "shown": "[]", "blank.price": "clubs"}
    gm.write("/rules/part", parts="tracks.skill", part="Juggling", **blank)
    assert re.search(
        r'Edit Juggling(?:(?!</tr>).)*class="fault"',
        gm.get("/rules?search=jugg").text.partition("rulebook")[2],
        re.S,
    )
    seen = hidden(gm.get("/rules/text"))["seen"]
    broken = '# Mine\nextends = "karil\n'
    gm.write("/rules/text", text=broken, seen=seen)
    assert gm.get("/rules/download").text == broken
    assert "Mend the text" in words(gm.get("/rules"))
    assert "cannot be adopted" in words(gm.get("/rules/preview"))
    assert "another tab" in gm.write("/rules/text", text="# Late", seen=seen).text


def test_figures_of_fights_checks_and_grants_are_edited_without_toml(start):
    draft = house_rules.overlay(start(load("karil")))
    draft = forms.fill(draft, "combat", "combat", {"always_hits": [""], "rounds": ["50"]})
    draft = forms.fill(draft, "combat", "grapple", {"one_handed": ["-5"]})
    draft = forms.fill(draft, "checks", "skill", {"ties": ["actor"]})
    answers = {"track": ["Riding", "Swimming"], "step": ["Basic"]}
    place = effect_forms.Place("traits.race", "Man", "grants", "0")
    draft = effect_forms.fill(draft, place, "", answers)
    draft = effect_forms.stored(
        draft, effect_forms.Place("kinds", "character", "grants", "Native language"), None
    )
    combat = draft.rules.book.combat
    assert (combat.always_hits, combat.rounds, combat.grapple.one_handed) == (None, 50, -5)
    assert (draft.rules.checks["skill"].ties, draft.problems) == ("actor", [])
    assert "Native language" not in draft.rules.kinds["character"].grants
    assert [said for _, said in effect_forms.effects_of(draft.rules, "traits.race", "Man")] == [
        "Gives Riding and Swimming at Basic.",
        "Gives any one tagged Trade at Rudimentary.",
    ]


def test_the_handout_keeps_secrets(serve):
    server = serve("skilless-basic")
    text = words(server.player(server.visit.holders()[0].id).get("/rules"))
    assert "Improves Stealth." in text
    assert "Hit points" in text
    # Gear is sold for money, which is no secret.
    text = text.replace("Name Price", "")
    assert re.findall(r"(?i)(?<!hit )\bpoints?\b|(?<!blood )\bprices?\b|\bbank\w*", text) == []
    assert "Poacher" not in text
    assert "Poacher" in words(server.gm().get("/rules?chapter=combat"))


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("step % 2 == 0", "the step is a multiple of 2"),
        ("str - (dex - 1)", "Strength − (Dexterity − 1)"),
        ("not rulings.untrained_checks", "“Untrained checks” is not on"),
        ("2 * floor(str / 3)", "2 × (Strength ÷ 3, rounded down)"),
    ],
)
def test_formulas_in_words(formula, said):
    assert FormulaText(load("karil"))(formula) == said


def test_eight_hundred_pasted_skills_are_searchable_and_never_doubled(serve):
    server = serve("karil")
    gm = server.gm()
    cells = "Name\tCategory\tAttribute\n" + "".join(f"Löre {n}\tGeneral\twis\n" for n in range(800))
    address = server.origin + gm.write("/rules/import/read", pasted=cells).headers["hx-redirect"]
    gm.write("/rules/import", **hidden(gm.get(address)))
    adopt(gm)
    assert "0 to add, 0 to update , and 800 the same" in words(gm.get(address))
    assert gm.get("/rules?chapter=ladder.skill").text.count("<tr>") < 100
    assert "Löre 799" in words(gm.get("/rules/book?search=löre+799"))


def test_an_uploaded_file_is_previewed_or_refused_whole(serve):
    server = serve("karil")
    gm = server.gm()
    text = 'extends = "karil"\ntables.skill_price.Fighter.General = 450\n'
    bad = gm.write("/rules/upload", files={"rules": ("ours.toml", text + "colour = 1\n")})
    assert (bad.status_code, "ours.toml:3" in bad.text) == (422, True)
    address = gm.write("/rules/upload", files={"rules": ("ours.toml", text)}).headers["hx-redirect"]
    gm.write("/rules/adopt", **hidden(gm.get(server.origin + address)))
    assert price(server) == 450
    assert gm.get("/rules/download?version=2").text == text
    assert "properties" in gm.get("/rules/schema").json()


def test_a_newer_bundled_game_is_offered(serve):
    server = serve("karil")
    gm = server.gm()
    assert "newer version" not in words(gm.get("/rules"))
    old = server.visit.rules.layers[0].text.replace(
        "General = 300, Mage = 500", "General = 250, Mage = 500"
    )
    older = house_rules.Candidate(build((Layer("karil.toml", old, True),)), "As it once was")
    house_rules.adopt(server.visit, older, server.visit.rules.hash)
    assert "newer version" in words(gm.get("/rules"))
    adopt(gm, source="newer")
    assert price(server) == 300


def test_exports_go_out_and_come_back(serve):
    server = serve("karil")
    gm, holder = server.gm(), server.visit.holders()[0]
    characters.rename(server.visit, holder.id, 'Inés "李"')
    for form in ("html", "markdown", "foundry", "roll20"):
        reply = server.player(holder.id).get(f"/h/{holder.id}/export?form={form}")
        assert reply.headers["content-disposition"].startswith("attachment")
        assert reply.text
    assert "Inés" in gm.get("/export/ledger").text
    saved = gm.get("/export/campaign").content
    load_it = server.origin + "/campaigns/export"
    made = {
        gm.write(load_it, "same", files={"export": ("a.json", saved)}).headers["hx-redirect"]
        for _ in "ab"
    }
    (prefix,) = made
    assert gm.get(server.origin + prefix + "export/campaign").json() == json.loads(saved)
    assert gm.write(load_it, files={"export": ("b.json", saved[:-500])}).status_code == 422
    assert len(list(server.folder.rglob("*.campaign"))) == 2


def test_a_game_from_nothing(serve):
    gm = serve().gm()
    address = gm.write("/campaigns/scratch", title='Ann\'s "Marsh"').headers["hx-redirect"]
    assert 'Ann\'s "Marsh"' in words(gm.get(address))
    edits = [
        ("add", {"parts": "scores", "name": "Street Smarts"}),
        ("add", {"parts": "ladders", "name": "Spell"}),
        ("add", {"parts": "tracks.spell", "name": "Glow"}),
        ("add", {"parts": "groups", "name": "Folk"}),
        ("add", {"parts": "traits.folk", "name": "Eel-catcher"}),
        ("add", {"parts": "tables", "name": "Load"}),
        ("headings", {"table": "load", "side": "column", "name": "Light"}),
        ("step-column", {"parts": "steps.skill", "name": "Days to learn"}),
        ("cell", {"parts": "steps.skill", "row": "Adept", "column": "days_to_learn", "typed": "9"}),
    ]
    for route, form in edits:
        assert gm.write(f"{address}/{route}", **form).status_code < 300, form
    blanks = {"blank": "currency", "shown": "[]", "blank.currency": "advances"}
    gm.write(address + "/part", parts="ladders", part="spell", **blanks)
    preview = words(gm.get(address + "/preview"))
    for said in ("Street Smarts", "Glow", "Eel-catcher", "Light", "Paid in: advances", "Adopt"):
        assert said in preview


@pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)
def test_renaming_breaks_nothing_and_a_removal_can_be_shown(start, game):
    visit = start(load(game))
    draft = renamed = house_rules.overlay(visit)
    rules = draft.rules
    lists = [f"{section}.{key}" for key in rules.ladders for section in ("tracks", "steps")]
    for number, parts in enumerate([*lists[:4], *(f"traits.{key}" for key in rules.groups)][:6]):
        for key in list(list_called(rules, parts).parts)[:1]:
            renamed = forms.fill(renamed, parts, key, {"name": [f"New name {number}"]})
            assert chapters.chapters(draft.remove(parts, key).rules)
    assert renamed.problems == []


@pytest.mark.parametrize("game", ["karil", "skilless", *EXAMPLES], ids=lambda game: Path(game).stem)
def test_keeping_a_grant_as_it_is_shown_changes_nothing(start, game):
    visit = start(load(game))
    draft = kept = house_rules.overlay(visit)
    rules = draft.rules
    parts = [(each, key) for each in ("ladders", "groups") for key in getattr(rules, each)]
    parts += [(f"traits.{each.group}", each.id) for each in list(rules.traits.values())[:2]]
    for address, key in [*parts, *(("kinds", key) for key in rules.book.kinds)]:
        for place, _ in effect_forms.effects_of(rules, address, key):
            shown = {each.key: list(each.value) for each in effect_forms.blanks(rules, place)}
            kept = effect_forms.fill(kept, place, "", shown)
    assert (kept.problems, differences(rules, kept.rules)) == ([], [])

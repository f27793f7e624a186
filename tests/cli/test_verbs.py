import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rulewright.cli.app import VERBS


@pytest.fixture
def karil(shell):
    shell.run("new --rules karil")
    shell.run("create Ana class=Fighter race=Man str=19 dex=16")
    return shell


@pytest.mark.parametrize("name", VERBS)
def test_every_verb_has_help(shell, name):
    assert "Usage:" in shell.text(f"{name} --help")


def test_create_says_which_scores_it_assumed(shell):
    shell.run("new --rules karil")
    said = shell.text("create Ana class=fighter STR=16 dex=12 con=9 int=9")
    assert "Wisdom and Charisma: left out, so 10." in said


def test_create_gives_every_reason_at_once(karil):
    reasons = karil.data("create ANA class=Figther str=high luck=3", 1)["reasons"]
    assert len(reasons) == 4
    assert "Did you mean Fighter?" in reasons[1]


def test_a_draft_from_quote_to_finish(karil):
    quote = karil.data("quote ana swimming --to advanced")
    assert (quote["cost"], quote["currency"], quote["allowed"]) == (4200, "starting_xp", False)
    assert "Swimming at Basic: 2 × 300 = 600" in karil.text("quote Ana Swimming")
    assert karil.data("buy Ana Swimming")["cost"] == 600
    assert "900 starting XP left, becomes 450 XP" in karil.text("sheet Ana")
    karil.run("choose Ana 'trade (cooking)'")
    karil.run("finish Ana")
    sheet = karil.data("sheet Ana")
    assert sheet["balances"] == {"starting_xp": 0, "xp": 450, "slots": 5, "money": 10_000}
    assert sheet["tracks"]["Trade (Cooking)"] == {"step": "Rudimentary", "banked": 0, "values": {}}
    assert [choice["text"] for choice in sheet["choices"]] == ["Native language"]


def test_odds_and_real_dice(karil):
    karil.run("wear Ana 'studded gauntlets'")
    odds = karil.data("odds Ana Climbing --mod -5")
    assert (odds["modifier"], odds["outcomes"]["success"]) == (6, "11/25")
    assert "Studded gauntlets: +15" in karil.text("odds Ana Climbing")
    karil.run("wear Ana gauntlets --off")
    check = karil.data("check Ana Climbing --roll 54")
    assert (check["total"], check["outcome"]) == (50, "success")
    assert "101" in karil.data("check Ana Climbing --roll 101", 1)["error"]


def test_mending_from_the_command_line(karil):
    karil.run("finish Ana")
    slip = karil.data("award 6,000 xp Ana --why 'the ogre'")["entry"]
    karil.run("buy Ana Fighter --confirm --roll 9")
    assert "--allow-debt" in karil.text(f"correct {slip} 600", 1)
    karil.run(f"correct {slip} 600 --allow-debt")
    karil.run("award -50 xp Ana", 1)
    sheet = karil.data("sheet Ana")
    assert (sheet["balances"]["xp"], sheet["values"]["hit_points"]) == (-650, 19)
    entries = karil.data("log Ana")["entries"]
    assert [(e["why"], e["corrected"]) for e in entries if e["id"] == slip] == [("the ogre", True)]
    assert "(corrected)" in karil.text("log")


def test_the_gms_verbs(shell):
    shell.run("new --rules skilless --sample")
    shell.run("create Ana class=Wizard str=16")
    shell.run("finish Ana")
    shell.run("score Ana str 8")
    shell.run("score Ana str 1", 1)
    shell.run("adjust Ana check -2 --why hungover")
    shell.run("specialise Archery Slings difficulty=1")
    assert shell.data("odds Ana Slings")["modifier"] == -7
    shell.run("lift Ana 1")
    shell.run("copy Ana Bo")
    assert shell.data("contest Ana Archery Bo --rolls 10 10")["winner"] == "Ana"
    shell.run("rename Bo Cy")
    shell.run("retire Cy")
    assert "Cy" not in shell.text("party")
    assert "Slings (1)" in shell.text("shop Ana archery")
    assert "Strength: 24" in shell.text("sheet Ana --working")


def test_the_campaign_is_the_option_else_the_variable_else_the_last_used(shell, monkeypatch):
    assert "rulewright new" in shell.text("sheet Ana", 1)
    for name in ("one", "two", "three"):
        shell.run(f"new --rules skilless-loose --campaign {name}.campaign")
        shell.run(f"create {name}")
    shell.run("sheet three")
    monkeypatch.setenv("RULEWRIGHT_CAMPAIGN", "two.campaign")
    shell.run("sheet two")
    shell.run("--campaign one.campaign sheet one")
    monkeypatch.delenv("RULEWRIGHT_CAMPAIGN")
    shell.run("sheet one")


@pytest.mark.parametrize(
    "line",
    ["shet Ana", "buy Ana", "buy Ana X --to 1 --pay 1", "create Bo Fighter", "award x xp Ana"],
)
def test_wrong_usage_exits_with_2(karil, line):
    assert "Usage:" in karil.text(line, 2)
    assert karil.data(line, 2)["reasons"]


def test_part_of_a_name_suggests_all_that_hold_it(karil):
    said = karil.text("wear Ana plate", 1)
    assert "Did you mean Plate armour, Plate gauntlets or Plate greaves?" in said


def test_dice_need_no_campaign(shell):
    assert shell.data("roll 4d6kh3 --seed 7") == shell.data("roll 4D6 k3 --seed 7")
    assert shell.data("roll 2d6 --odds")["outcomes"]["7"] == "1/6"
    assert "7 16.7% 58.3%" in shell.text("roll 2d6 --odds")
    assert "^" in shell.text("roll 4d6zz3", 1)


def test_names_are_never_markup(karil):
    karil.run("rename Ana '[bold]:smile: {x}'")
    assert "[bold]:smile: {x}" in karil.text("party")


def test_a_terminal_without_unicode_still_gets_its_reply(karil):
    karil.run("rename Ana 'Inés 李'")
    plain = os.environ | {"PYTHONIOENCODING": "ascii"}

    def run(*words):
        command = [sys.executable, "-m", "rulewright", *words]
        return subprocess.run(command, env=plain, capture_output=True, check=True).stdout

    assert b"Fighter 1" in run("party")
    assert json.loads(run("party", "--json"))["characters"][0]["name"] == "Inés 李"


def test_a_roll_says_what_was_needed(karil):
    said = karil.text("check Ana Swimming --roll 30")
    aim = karil.text("odds Ana Swimming").split("roll ")[1].split(" or less")[0]
    assert f"1d100 [30], needed {aim} or less" in said


def test_an_options_value_keeps_its_hyphen(karil):
    karil.run("award -5 starting_xp Ana --why -1d6")
    assert karil.data("log")["entries"][-1]["why"] == "-1d6"
    assert karil.data("roll 9d100 --seed -5") == karil.data("roll 9d100 --seed=-5")


@pytest.mark.parametrize("file", ["out.txt", "out.html"])
def test_an_empty_name_does_not_export_the_whole_campaign(karil, file):
    karil.run(f"export {file} --character ''", 1)
    assert not Path(file).exists()


def test_a_sheet_is_not_written_as_html_to_a_csv_file(karil):
    karil.run("export ana.csv --character Ana", 2)


def test_taking_off_what_is_not_worn_leaves_the_rest_on(karil):
    karil.run("wear Ana 'Plate gauntlets'")
    karil.run("wear Ana 'Plate greaves'")
    karil.run("wear Ana 'Plate greaves' --off")
    assert "does not have Leather" in karil.text("wear Ana 'Leather gauntlets' --off", 1)
    traits = karil.data("sheet Ana")["traits"]
    assert "Plate gauntlets" in traits
    assert "Plate greaves" not in traits


def test_tables_never_replace_a_campaign(shell):
    shell.run("new --rules karil --campaign game.csv")
    assert "never overwritten" in shell.text("compare dice d6 --csv game.csv", 1)
    assert shell.data("log")["entries"]


def test_the_shop_offers_near_names(karil):
    found = karil.data("shop Ana swiming")
    assert found["guessed"]
    assert "Swimming" in found["offers"]
    assert "Nothing on sale matches" in karil.text("shop Ana zzzz")


def test_the_shop_lists_a_parent_at_its_top_rank(shell):
    shell.run("new --rules skilless")
    shell.run("create Ty class=Fighter species=Halfling")
    shell.run("grant Ty Archery --to 9")
    assert "Archery 100% At rank 9. Hunting Bows" in shell.text("shop Ty archery")
    assert "Archery" not in shell.data("shop Ty archery")["offers"]


def test_each_roll_that_is_given_counts(shell):
    for line in ("new --rules karil", "create Ana class=Cleric", "finish Ana", "award 3000 xp Ana"):
        shell.run(line)
    shell.run("buy Ana Cleric --to 3 --confirm --roll 3 --roll 4")
    assert shell.data("sheet Ana")["values"]["hit_points"] == 8 + 3 + 4


def test_the_options_of_serve_need_no_verb(shell):
    assert "is not in the range" in shell.text("--port 70000", code=2)

"""A game of one's own, played from the command line."""

from pathlib import Path

import pytest

from tests.cli.trial_game import GAME


@pytest.fixture
def trial(shell):
    Path("trial.toml").write_text(GAME, "utf-8")
    shell.run("new --rules trial.toml")
    shell.run("create Al career=Scout")
    return shell


def test_an_option_is_chosen_with_a_flag(trial):
    assert trial.data("odds Al Prowl")["chance"] == "3/10"
    assert trial.data("odds Al Prowl --with edge")["chance"] == "51/100"
    trial.run("check Al Prowl --with edge --roll 3,18")
    said = "Al, with edge: 2d20kh1 [(3), 18], needed 15 or more, total 18, margin +3: success"
    assert said in trial.text("log")


def test_a_price_from_two_purses_is_shown_whole(trial):
    assert "Prowl at 3: 2 lessons and 6 merit" in trial.text("quote Al Prowl --to 3")


def test_the_shop_says_why_something_has_no_price(trial):
    assert "The rules give no price for Fly" in trial.text("shop Al")


def test_a_forgotten_pick_leads_to_change(trial):
    trial.run("create Bo")
    assert "rulewright change Bo career=NAME" in trial.text("buy Bo Prowl", code=1)


def test_a_score_is_not_a_check(trial):
    assert "Poise is a score" in trial.text("odds Al Poise", code=1)


def test_rules_are_shown_as_written(trial):
    assert trial.run("rules show trial.toml").output == GAME


def test_an_import_says_how_to_use_a_column_that_it_left_out(trial):
    Path("arts.csv").write_text("Name,Tags,Gist\nSwim,wet,Stay up\n", "utf-8")
    assert '--column "Gist=FIELD"' in trial.text("rules import arts.csv --preview")


def test_an_example_cannot_ask_for_an_endless_number(shell):
    example = '[examples.Huge]\ncreate.career = "Scout"\n'
    example += 'moves = [{ odds = "Prowl", chance = "1e999999999" }]'
    Path("trial.toml").write_text(GAME + example, "utf-8")
    assert "is not a chance" in shell.text("rules check trial.toml", 1)


def test_classes_that_start_at_different_levels_are_compared(shell):
    classes = """
    [ladders.calling]
    steps = "1..3"
    currency = "merit"
    price = "step"
    pick = {}
    [tracks.calling]
    Novice = {}
    Veteran.grants.Head = { track = "Veteran", step = "2" }
    """
    Path("trial.toml").write_text(GAME + classes, "utf-8")
    table = shell.data("compare classes --rules trial.toml")["tables"][0]
    assert table["rows"] == [["1", 0, None], ["2", 2, 0], ["3", 5, 3]]


def test_a_sheet_says_why_a_figure_is_missing(shell, tmp_path):
    value = 'values.pace = { name = "Pace", formula = "12 / (grit - 1)" }'
    (tmp_path / "marsh.toml").write_text(f'name = "Marsh"\nscores.grit = {{ least = 1 }}\n{value}')
    shell.run("new --rules marsh.toml --campaign marsh.campaign")
    shell.run("create Ana grit=1")
    assert "In Pace (Worked out as): This divides by zero." in shell.text("sheet Ana")

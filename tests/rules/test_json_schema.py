import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from rulewright.rules.json_schema import json_schema

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("src/rulewright/rulesets/*.toml"), *ROOT.glob("examples/*.toml")])
VALIDATOR = Draft202012Validator(json_schema())


def test_it_is_a_schema():
    Draft202012Validator.check_schema(json_schema())


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_game_fits(file):
    VALIDATOR.validate(tomllib.loads(file.read_text("utf-8")))


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ('extends = "karil"\nrulings.a = true\nvalues.b = 1\nnotes.c = "Text"', True),
        ("tracks.skill.Riding.remove = true\nchecks.skill.contest.remove = true", True),
        ('checks.skill.better = "low"\nladders.skill.steps = "1..9"', True),
        ('[tracks.skill]\norigin = "table"\nOwls = "Text"', True),
        ("ruling.a = true", False),
        ('ladders.skill.prise = "1"', False),
        ('ladders.skill.steps = "many"', False),
        ('traits.race.Elf.grants = [{ trak = "Riding" }]', False),
    ],
)
def test_overlays(text, fits):
    assert VALIDATOR.is_valid(tomllib.loads(text)) == fits

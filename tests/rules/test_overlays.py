from rulewright.rules import Layer, build
from rulewright.rules.layers import stack


def overlay(text):
    return build(stack(Layer("ours.toml", f'extends = "karil"\n{text}')))


def test_every_part_that_an_overlay_touches_is_the_tables():
    rules = overlay(
        "combat = { rounds = 5, morale.percent_left = 25, tactics.Bully.target = 'weakest' }\n"
        "ladders.skill.fields.difficulty.listed = false\n"
        "checks.skill.modifiers.Luck = '1'"
    )
    combat = rules.book.combat
    touched = [combat, combat.morale, combat.tactics["Bully"]]
    touched += [
        rules.ladders["skill"].fields["difficulty"],
        rules.checks["skill"].modifiers["Luck"],
    ]
    assert [part.origin for part in touched] == ["table"] * 5
    assert combat.grapple.origin != "table"


def test_a_new_foe_is_no_change_to_how_a_fight_goes():
    combat = overlay('combat.foes.Goose = "hp 2, thac0 20, damage 1d2"').book.combat
    assert combat.foes["Goose"].origin == "table"
    assert combat.origin != "table"


def test_a_small_number_is_a_formula():
    assert overlay("values.trace = 0.00001").values["trace"].formula == "0.00001"

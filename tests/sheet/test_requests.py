"""Creation, the GM's adjustments, and sheets under rules that have changed."""

from rulewright.sheet import Sheet, quote, requests
from rulewright.sheet.flags import flags
from tests.rulesets.table import HOLDER, Character, game, refusal


def adjust(ana, label, to, amount, request=requests.Adjust, **more):
    adjustment = requests.Adjustment(id=label, label=label, to=to, amount=amount, **more)
    return ana.do(request(holder=HOLDER, adjustment=adjustment))


def test_creation_gives_every_reason():
    said = refusal(Character, "karil", "class=Figter str=lots luck=3")
    assert all(words in said for words in ("Fighter", "whole number", "luck"))


def test_keys_match_in_any_case_and_scores_left_out_take_their_default():
    ana = Character("karil", "CLASS=mage Strength=15")
    assert (ana.step("Mage"), ana.score("str"), ana.score("dex")) == ("1", 15, 10)


def test_a_bought_score_follows_its_track_and_cannot_be_typed():
    assert "bought" in refusal(Character, "lantern-court", "grace=5")
    ana = Character("lantern-court")
    assert (ana.buy("Vigour", 3), ana.score("vigour"), ana["health"]) == (20, 3, 8)


def test_a_refusal_gives_every_reason():
    ana = Character("karil", "class=Fighter")
    said = refusal(ana.buy, "Foil", "Grandmaster")
    assert all(words in said for words in ("level 7", "level 11", "9 slots"))


def test_a_quote_rolls_nothing():
    quoted = Character("karil", "class=Cleric").finish().quote("Cleric")
    assert [str(each) for each in quoted.dice] == ["1d8"]
    assert Sheet(game("karil"), quoted.after).evaluate("hit_points") == 8


def test_a_choice_that_is_not_on_offer_is_refused_and_not_ignored():
    ana = Character("skilless-loose").award(9, "points")
    assert "Wisdom is not on offer" in refusal(ana.buy, "Acrobatics", 1, choose=("wis",))
    assert "Wisdom is not on offer" in refusal(ana.grant, "Acrobatics", 1, choose=("wis",))


def test_a_temporary_change_to_a_score_reaches_all_that_depends_on_it():
    ana = Character("karil", "class=Mage").grant("Swimming", "Basic")
    adjust(ana, "Potion", "str", 8)
    assert (ana.modifier("Swimming"), ana["melee_damage"]) == (-3, 3)
    adjust(ana, "Potion", "str", 8, requests.Lift)
    assert (ana.modifier("Swimming"), ana["melee_damage"]) == (0, 0)


def test_a_new_override_replaces_the_old():
    ana = adjust(Character("karil", "class=Mage"), "Ward", "ac", 2, fixed=True)
    assert adjust(ana, "Curse", "ac", 9, fixed=True).wear("Plate armour")["ac"] == 9


def test_a_discount_makes_a_step_free_at_best():
    ana = adjust(Character("karil", "class=Mage"), "Tutor", "price", -500, track="Swimming")
    assert (ana.quote("Swimming", "Basic").cost, ana.quote("Running").cost) == (100, 300)


def test_a_discount_lets_what_is_banked_buy_the_step_and_keeps_the_rest():
    ana = Character("skilless-loose").award(30, "points")
    ana.buy("Law", pay=11)
    adjust(ana, "Tutor", "price", -2, track="Law")
    assert (ana.buy("Law"), ana.step("Law"), ana.banked("Law")) == (0, "6", 1)


def test_a_purse_is_never_taken_below_nothing():
    assert "has 0" in refusal(Character("karil", "class=Mage").award, -1, "xp")


def test_changed_rules_flag_a_sheet_and_drop_nothing():
    ana = Character("karil", "class=Fighter")
    ana.buy("Foil", "Expert")
    ana.buy("Dancing")
    changes = "tracks.skill.Dancing.remove = true\nladders.weapon.steps.Expert.level = 3"
    said = " ".join(flags(Sheet(game("karil", changes), ana.holdings)))
    assert "Dancing (Rudimentary) is kept" in said
    assert "Foil at Expert is kept" in said


def test_a_typed_score_is_flagged_when_its_cap_comes_back():
    ana = Character(game("skilless-loose", "rulings.superheroic = true"), "str=30")
    assert flags(ana.sheet) == []
    (flag,) = flags(Sheet(game("skilless-loose"), ana.holdings))
    assert "Strength is past a limit" in flag


def test_gains_that_are_lost_together_are_summed():
    quoted = Character("skilless-loose", "str=23").quote("Athletics", 9)
    assert quoted.remarks == ("Strength +3 is lost. No score exceeds 24.",)


def test_a_choice_with_nothing_left_to_give_closes_and_says_so():
    ana = Character("karil", "class=Mage race=Man").choose("Common Speech")
    for trade in ("Carpentry", "Cooking", "Mining", "Smithing"):
        ana.buy(f"Trade ({trade})")
    assert ana.choices() == [["Trade (Tailoring)"]]
    assert "every option is held" in ana.quote("Trade (Tailoring)").remarks[0]
    ana.buy("Trade (Tailoring)")
    assert ana.choices() == []


def test_a_price_shows_its_working():
    ana = Character("skilless", "kind=settlement")
    (line,) = quote(Sheet(ana.rules, ana.holdings, True), ana.order("Inn")).working.parts
    assert (line.label, line.value, line.arithmetic) == ("Inn rank 0", "1,000", "1000 × 1")
    assert [part.label for part in line.parts] == ["rank 0, price"]

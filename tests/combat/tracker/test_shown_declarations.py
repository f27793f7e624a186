"""Those who have not declared do as their menus show."""

from rulewright.campaign.fights import queries
from rulewright.campaign.fights.stored_fight import opened
from rulewright.combat.tracker import moves
from tests.combat.tracker.campaign_fight import ISOLDE


def shown(view):
    return {menu.who: menu.options[0].move.deed for menu in view.menus}


def test_the_party_spreads_out_just_as_the_gm_and_a_player_are_shown(table):
    for _ in range(6):
        key = table.start("4 Ox: hp 99, damage 0", real_dice=True)
        deeds = shown(queries.current(table.gm, folds=True))
        assert len({deed.target for deed in deeds.values()}) == 4
        assert shown(queries.current(table.phone)) == {ISOLDE: deeds[ISOLDE]}
        table.tap(moves.Begin())
        fight = opened(table.gm, key).fight
        assert {who: fight.stance(who).deed for who in deeds} == deeds
        table.tap(moves.End())

"""What a player first reads cannot be taken for something else."""

import re

from rulewright.campaign.actions import characters


def test_a_roll_says_that_the_dice_and_not_the_total_had_to_reach_the_figure(serve):
    server = serve("karil")
    holder = server.visit.holders()[0].id
    phone = server.player(holder)
    plain = phone.write(f"h/{holder}/check", track="Strength", roll="10")
    assert " or less</b>" in plain.text
    modified = phone.write(f"h/{holder}/check", track="Strength", roll="10", mod="2")
    assert " or less on the dice</b>" in modified.text


def test_a_player_with_no_sheet_is_not_told_that_the_party_is_empty(serve):
    server = serve("karil")
    holder = server.visit.holders()[0].id
    phone = server.player(holder)
    characters.assign(server.visit, holder, "")
    page = phone.get(server.url, follow_redirects=True).text
    assert "You have no character yet" in page
    assert "Nobody is here" not in page


def test_the_screen_says_why_nobody_can_roll(serve):
    master = serve("karil").gm()
    page = master.get("/screen/glance?track=Swimming&target=12").text
    assert "target" in re.sub(r"<[^>]*>", "", page.partition('<ul class="members')[0])


def test_the_masthead_marks_the_part_that_a_page_is_in(serve):
    master = serve("karil").gm()
    for path, label in [("/fight/new", "Fight"), ("/screen", "Screen"), ("/", "Party")]:
        masthead = master.get(path, follow_redirects=True).text.partition("</header>")[0]
        assert re.findall(r'aria-current="\w+">(\w+)', masthead) == [label]

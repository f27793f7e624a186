"""Several browsers at one table. The phone is 390 px wide, on a plain-HTTP name, as on a LAN."""

import re

import pytest
from playwright.sync_api import expect

from rulewright.campaign.actions import characters, gm, rolls, spending
from rulewright.campaign.history import log
from rulewright.campaign.views import sheets

expect.set_options(timeout=20_000)


def press(place, name):
    """By keyboard, which is also never taken for the second half of a double tap."""
    place.get_by_role("button", name=re.compile(f"^{name}")).first.press("Enter")


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.press("Enter")


def unfold(page, summary):
    page.locator("dialog[open] summary", has_text=summary).press("Enter")
    return page.locator("dialog details[open]")


def balance(server, holder):
    return next(b for b in sheets.sheet_view(server.visit, holder).balances if b.in_use).amount


def test_an_evening_from_invitations_to_a_revoked_seat(serve, browse, accessible):
    server = serve("karil")
    laptop = browse(server.link)
    follow(laptop, "Invite players")
    expect(laptop.locator("main")).to_contain_text("not encrypted")
    press(laptop, "A seat for each")
    cards = [laptop.locator(".card", has_text=name) for name in ("Brother Odo", "Sesska")]
    links = [card.locator("input").input_value() for card in cards]
    assert links[0].startswith("http://table.test:")
    phone, tablet = browse(links[0], 390), browse(links[1], 820, color_scheme="dark")
    assert not phone.evaluate("isSecureContext")
    expect(phone.locator("h1")).to_have_text("Brother Odo")
    expect(cards[0]).to_contain_text("Joined")
    accessible(laptop)

    follow(laptop, "Screen")
    laptop.locator("#track").select_option("Healing")
    laptop.get_by_label("Modifier").fill("10")
    chance = sheets.odds(server.visit, server.visit.find("Brother Odo").id, "Healing", 10)
    expect(laptop.locator("#glance li", has_text="Brother Odo")).to_contain_text(chance.aim)
    accessible(laptop)
    press(laptop, "Roll in secret")
    expect(laptop.locator("#recent")).to_contain_text("secret")
    expect(laptop.get_by_label("Modifier")).to_have_value("")
    laptop.get_by_label("Modifier").fill("10")
    press(laptop, "Call on Brother Odo")
    expect(phone.locator("#waiting")).to_contain_text("Healing at +10")
    expect(phone.locator("#recent .result")).to_have_count(0)
    accessible(phone)
    press(phone.locator("#waiting"), "Roll")
    expect(tablet.locator("#recent .result")).to_contain_text("Brother Odo · Healing")
    press(tablet, "Dice")
    accessible(tablet)
    press(tablet, "Roll d20")
    expect(phone.locator("#recent")).to_contain_text("Sesska rolls")

    phone.context.set_offline(True)
    expect(phone.locator("#offline")).to_be_visible()
    rolls.free_roll(server.visit, "d6", why="while the phone was away")
    phone.context.set_offline(False)
    expect(phone.locator("#recent")).to_contain_text("while the phone was away")
    expect(phone.locator("#offline")).to_be_hidden()

    server.stop()
    expect(phone.locator("#offline")).to_be_visible()
    rolls.free_roll(server.visit, "d6", why="while the server was down")
    server.start()
    for page in (phone, tablet, laptop):
        expect(page.locator("#recent")).to_contain_text("while the server was down")
    expect(phone.locator("h1")).to_have_text("Brother Odo")
    expect(laptop.locator("#track")).to_have_value("Healing")

    follow(laptop, "Invite")
    laptop.once("dialog", lambda dialog: dialog.accept())
    press(laptop, "Revoke Brother Odo")
    expect(phone.locator("main")).to_contain_text("no seat at the table")
    phone.goto(links[0])
    expect(phone.locator("main")).to_contain_text("no longer good")
    press(laptop, "Invite again")
    phone.goto(cards[0].locator("input").input_value())
    expect(phone.locator("h1")).to_have_text("Brother Odo")
    expect(tablet.locator("h1")).to_have_text("Sesska")


def test_an_award_says_each_or_split_and_a_slip_is_corrected(serve, browse, accessible):
    server = serve("karil")
    holder, other = (each.id for each in server.visit.holders()[:2])
    before = {key: balance(server, key) for key in (holder, other)}
    page = browse(server.link, 390)
    follow(page, "Screen")
    press(page, "Award")
    page.get_by_role("textbox", name="Amount").fill("60,000")
    expect(page.locator("#shares-each")).to_contain_text("60,000 XP a head, 240,000 XP in all")
    expect(page.locator("#shares-split")).to_contain_text("15,000 XP a head, 60,000 XP in all")
    press(page, "Give the award")
    expect(page.locator("dialog .refusal")).to_contain_text("Say whether each")
    accessible(page)
    page.get_by_label("Each gets").check()
    press(page, "Give the award")
    expect(page.locator("#toast")).to_contain_text("60,000 XP each")
    award = log.log(server.visit)[0].id
    purchase = spending.buy(server.visit, holder, "Sailing", "Master").entry
    roll = rolls.check(server.visit, holder, "Sailing").entry

    follow(page, "History")
    press(page.locator(f"#entry-{award}"), "Correct")
    page.get_by_label("The right amount").fill("600")
    accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("buys Sailing")
    accessible(page)
    unseen = spending.buy(server.visit, other, "Sailing", "Master").entry
    press(page, "Correct, and reverse")
    expect(page.locator("dialog")).to_contain_text(f"{server.visit.holder(other).name} buys")
    assert not log.log_line(server.visit, unseen).undone
    press(page, "Correct, and reverse")
    expect(page.locator(f"#entry-{purchase}")).to_have_class("undone")
    assert {key: balance(server, key) - 600 for key in before} == before
    assert not log.log_line(server.visit, roll).undone
    expect(page.locator(f"#entry-{purchase}").get_by_role("button")).to_have_count(0)
    press(page, "Undo: Entry \\d+ is corrected")
    expect(page.locator(f"#entry-{purchase}")).not_to_have_class("undone")
    assert balance(server, other) < before[other] + 60_000

    page.goto(f"{server.url}/h/{holder}")
    page.locator(".coin").first.press("Enter")
    expect(page.locator(".statement")).to_contain_text("+60,000")
    accessible(page)


def test_the_gms_word_on_a_character(serve, browse, accessible):
    server = serve("skilless")
    holder = server.visit.find("Brenna Ironside").id
    phone, page = browse(server.invite(holder), 390), browse(server.link, color_scheme="dark")
    follow(page, "Brenna Ironside")
    toast = page.locator("#toast")

    press(page, "Strength")
    form = unfold(page, "Modify or override")
    form.get_by_label("How").select_option("Set it to")
    form.get_by_label("Amount").fill("19")
    form.get_by_label("Reason").fill("A giant's girdle")
    accessible(page)
    press(form, "Apply")
    expect(phone.locator("#rolled .adjusted")).to_contain_text("19")
    press(page, "End: Strength")
    expect(phone.locator("#rolled .adjusted")).to_have_count(0)

    press(page, "Manage")
    form = unfold(page, "A lasting change")
    form.locator("[name=amount]").fill("+1")
    form.get_by_label("Kind of gain").select_option("Paranormal")
    accessible(page)
    press(form, "Change the score")
    expect(toast).to_contain_text("Strength +1 (paranormal)")

    press(page, "Manage")
    form = unfold(page, "Grant a step")
    form.locator("[name=track]").select_option("Physics")
    expect(form).to_contain_text("Physics, from unskilled")
    press(form, "Grant")
    expect(phone.locator("#sheet")).to_contain_text("Physics")

    press(page, "Manage")
    press(page, "Correct scores")
    page.get_by_role("textbox", name="Wisdom").fill("3")
    accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("dialog .working")).to_contain_text("Wisdom")
    assert log.log(server.visit)[0].kind == "grant"
    press(page, "Make the change")
    wisdom = phone.locator("#rolled .level", has_text="Wisdom")
    expect(wisdom).to_contain_text(re.compile(r"\b3\b"))

    press(page, "Manage")
    press(unfold(page, "Retire from play"), "Retire")
    expect(phone.locator(".nameplate")).to_contain_text("retired")
    press(page, "Manage")
    press(page, "Bring back")
    expect(page.locator(".nameplate")).not_to_contain_text("retired")
    press(page, "Manage")
    with page.expect_navigation():
        press(unfold(page, "Make a copy"), "Copy")
    expect(page.locator("h1")).to_have_text("Brenna Ironside 2")

    follow(page, "Screen")
    press(page, "Contest")
    expect(page.locator("#contest-odds .odds")).to_have_count(2)
    accessible(page)
    press(page, "Roll the contest")
    expect(phone.locator("#recent")).to_contain_text("contest")


def test_a_proposal_a_hidden_npc_a_trait_and_a_new_players_own_character(serve, browse):
    server = serve("skilless")
    page = browse(server.link)
    press(page, "New character")
    page.get_by_label("Name").fill("Lurker")
    page.get_by_label("Hide from the players").check()
    with page.expect_navigation():
        press(page, "Begin")
    assert server.visit.find("Lurker").hidden
    press(page, "Manage")
    press(page, "Reveal")
    expect(page.locator(".nameplate")).not_to_contain_text("hidden")

    follow(page, "Invite")
    page.get_by_label("The player's name").fill("Kim")
    press(page, "Add a seat")
    phone = browse(page.get_by_label("The link of Kim").input_value(), 390)
    expect(page.get_by_label("The player's name")).to_have_value("")
    expect(phone.locator("main")).to_contain_text("You have no character yet")
    follow(page, "Screen")
    press(page, "Manage Brenna")
    form = unfold(page, "Hand to a player")
    form.get_by_label("Played by").select_option(label="Kim")
    press(form, "Hand over")
    follow(phone, "Brenna Ironside")

    press(page, "Manage Brenna")
    form = unfold(page, "Give or take a trait")
    trait = form.locator("option").last.get_attribute("value")
    form.locator("select").select_option(trait)
    press(form, "Give it")
    expect(phone.locator("#sheet")).to_contain_text(trait)

    press(phone.locator("#columns"), "Melee")
    form = unfold(phone, "Propose a specialisation")
    form.get_by_label("Name").fill("Ladles")
    press(form, "Propose")
    press(page.locator("#waiting"), "Accept")
    expect(phone.locator("#recent")).to_contain_text("Ladles joins the rules")
    page.locator("#track").select_option("Ladles")
    expect(page.get_by_role("button", name="Call on Brenna Ironside for Ladles")).to_be_visible()


def test_every_page_is_accessible_on_a_phone(serve, browse, accessible):
    server = serve("skilless")
    holder = server.visit.holders()[0].id
    gm.adjust(server.visit, holder, "check", -1, "Tired")
    draft = characters.create(server.visit, "Newt").holder
    server.invite(holder)
    page = browse(server.link, 390)
    for address in ("/", "/screen", "/invite", "/history", "/paper", "/paper/sheets", "/nowhere"):
        page.goto(server.url + address)
        accessible(page)
    for address in (draft, holder, f"{holder}/paper", f"{holder}/shop"):
        page.goto(f"{server.url}/h/{address}")
        accessible(page)
    navigation = page.get_by_role("navigation", name="Campaign")
    assert navigation.bounding_box()["height"] < 50
    for link in navigation.get_by_role("link").all():
        box = link.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["x"] + box["width"] <= 390


def test_tab_and_enter_alone_roll_a_die_and_focus_comes_back(serve, browse):
    page = browse(serve("karil").link)

    def tab_to(name):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").strip() == name:
                return
        pytest.fail(f"Tab never reaches {name}")

    tab_to("Dice")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_visible()
    tab_to("d20")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("The GM rolls")
    expect(page.get_by_role("button", name="Dice", exact=True)).to_be_focused()

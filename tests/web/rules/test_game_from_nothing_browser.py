"""A GM builds a small game by forms alone, and plays it up to a fight."""

import re

from playwright.sync_api import expect

expect.set_options(timeout=15_000)


def press(within, name):
    """By the keyboard, since two quick clicks on one spot count as a double tap."""
    within.get_by_role("button", name=name, exact=True).press("Enter")


def chapter(page, name):
    link = page.get_by_role("navigation", name="Chapters").get_by_role("link", name=name)
    link.press("Enter")
    expect(link).to_have_attribute("aria-current", "page")
    page.wait_for_load_state()


def add(page, noun, name):
    dialog = page.get_by_role("dialog")
    press(page, f"Add {noun}")
    expect(dialog).to_contain_text(f"New {noun}")
    dialog.get_by_label("Name").fill(name)
    press(dialog, "Add")
    expect(dialog).to_contain_text("Added. Now fill it in")


def save(page, shown):
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#book")).to_contain_text(shown)


def test_a_game_is_built_from_nothing_by_forms_and_played_up_to_a_fight(serve, browse, accessible):
    server = serve()
    page = browse(server.link, 360)
    dialog = page.get_by_role("dialog")
    page.get_by_label("The game's name").fill("Salt Marsh")
    press(page, "Start writing it")

    chapter(page, "The sheet")
    press(page, "Edit Body")
    dialog.get_by_label("Name", exact=True).fill("Might")
    save(page, "Might")
    add(page, "score", "Quick Wits")
    expect(dialog.get_by_label("At most")).to_have_value("3")
    save(page, "Quick Wits")

    press(page, "Edit Stamina")
    formula = dialog.get_by_label("Worked out as")
    expect(formula).to_have_value("6 + 2 * Might")
    formula.fill("6 + 2 * Might + qu")
    expect(dialog.get_by_role("status")).to_contain_text("There is nothing called qu")
    dialog.get_by_role("button", name="Quick Wits").click()
    expect(formula).to_have_value("6 + 2 * Might + Quick Wits")
    expect(dialog.get_by_role("status")).to_contain_text("= 9")
    accessible(page)
    save(page, "Might + Quick Wits")

    chapter(page, "Skills")
    add(page, "skill", "Dodging")
    dialog.get_by_label("Attribute").select_option(label="Quick Wits")
    save(page, "Quick Wits")

    chapter(page, "Checks")
    add(page, "outcome", "Triumph")
    dialog.get_by_label("Only when").fill("total >= target + 4")
    expect(dialog.get_by_role("status")).to_contain_text("16.7% of rolls")
    save(page, "target + 4")

    chapter(page, "Fights")
    page.get_by_label("the target rolls to avoid it").check()
    expect(page.get_by_label("The target, if it rolls")).to_have_value("Dodging")
    accessible(page)
    press(page, "Add fights")
    add(page, "foe", "Bog Wight")
    dialog.get_by_label("Stamina", exact=True).fill("14")
    dialog.get_by_role("combobox", name="Scuffling").select_option("Adept")
    save(page, "stamina 14")
    press(page, "Edit Attack")
    press(dialog, "Change what Attack does…")
    expect(dialog).to_contain_text("Avoid: the target may roll Dodging")
    press(dialog, "Close")

    page.get_by_text("Try it", exact=True).press("Enter")
    expect(page.locator("#trial")).to_contain_text("Stamina 9 was 8")
    press(page, "Roll and fight")
    expect(page.locator("#trial")).to_contain_text("wins in round")
    accessible(page)

    page.get_by_role("link", name="Preview").press("Enter")
    page.wait_for_url(re.compile("preview"))
    page.get_by_role("button", name=re.compile("^Adopt")).press("Enter")
    expect(page).to_have_url(re.compile("adopted"))

    page.get_by_role("link", name="Party", exact=True).press("Enter")
    expect(page.get_by_role("button", name="New character")).to_be_visible()
    page.wait_for_load_state()
    press(page, "New character")
    dialog.get_by_label("Name").fill("Wren")
    press(dialog, "Begin")
    expect(page.get_by_role("textbox", name="Quick Wits")).to_have_value("1")
    page.wait_for_load_state()
    press(page, "Buy Scuffling at Novice for 1 advance")
    expect(page.locator("#purse")).to_contain_text("9 advances")
    press(page, "Finish")
    expect(page.get_by_role("link", name="Sheet", exact=True)).to_be_visible()

    page.get_by_role("link", name="Fight", exact=True).press("Enter")
    page.wait_for_url(re.compile("fight"))
    page.get_by_label("one kind to a line").fill("Bog Wight")
    press(page, "Start the fight")
    now, story = page.locator("#now"), page.locator("#story")
    expect(now).to_be_visible()
    page.wait_for_load_state()
    while "Scuffling" not in story.text_content():
        version = now.get_attribute("data-version")
        page.locator("#obvious").press("Enter")
        expect(now).not_to_have_attribute("data-version", version)
    expect(story).to_contain_text("Bog Wight")
    expect(story).to_contain_text("Wren")


def test_a_moves_effect_asks_only_for_what_it_needs(serve, browse):
    server = serve("karil")
    page = browse(server.link, 360)
    page.goto(server.url + "/rules")
    chapter(page, "Fights")
    press(page, "Edit Carve")
    effect = page.get_by_role("group", name="One more effect")
    expect(effect.get_by_label("The blow")).to_be_hidden()
    effect.get_by_role("checkbox").check()
    expect(effect.get_by_label("Times")).to_be_visible()
    effect.get_by_label("The blow").select_option("note")
    expect(effect.get_by_label("Times")).to_be_hidden()
    effect.get_by_label("Text").fill("It leaves a scar.")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.reload()
    press(page, "Edit Carve")
    saved = page.get_by_role("group", name="Effect 4")
    expect(saved.get_by_label("Text")).to_have_value("It leaves a scar.")

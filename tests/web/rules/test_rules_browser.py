import re

from openpyxl import Workbook
from playwright.sync_api import expect

from rulewright.campaign import house_rules
from rulewright.campaign.views import sheets

expect.set_options(timeout=15_000)


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{name}")).first


def go(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).last.click()


def submit(page, name):
    """A page's scripts must be there before anything on it is touched."""
    with page.expect_navigation():
        button(page, name).click()


def save(page):
    """By keyboard, since a quick click where the last button was counts as a double tap."""
    button(page.locator("#dialog"), "Save").press("Enter")
    expect(page.locator("#dialog")).to_be_hidden()


def workbook(path):
    book = Workbook()
    book.active.append(["Skills of the guild"])
    book.active.append(["Skill", "Cat", "Goes by", "Diff"])
    book.active.append(["Safecracking", "Thief", "Dexterity", "+10%"])
    book.active.append(["Fencing Goods", "Thief/General", "cha", 0])
    book.save(path)
    return path


def test_a_thief_class_an_eighth_step_and_a_workbook_become_a_character(
    serve, browse, accessible, tmp_path
):
    server = serve("karil")
    page = browse(server.link)
    dialog = page.locator("#dialog")
    go(page, "Rules")
    go(page, "Classes")
    button(page, "Add class").click()
    dialog.get_by_label("Name").fill("Thief")
    dialog.get_by_label("Start as a copy of").select_option("Cleric")
    button(dialog, "Add").click()
    dialog.get_by_label("Starting XP").fill("40,000")
    accessible(page)
    save(page)

    go(page, "Skills")
    price = page.get_by_label("Base price, Thief, Thief")
    price.fill("100")
    price.press("Enter")
    button(page, "Add step").click()
    dialog.get_by_label("Name").fill("Legendary")
    button(dialog, "Add").click()
    dialog.get_by_label("Multiple").fill("128")
    dialog.get_by_label("Success").fill("97")
    save(page)
    expect(page.get_by_label("Skill steps, Legendary, success")).to_have_value("97")
    expect(page.locator("#pending")).to_contain_text("pending edits")
    accessible(page)

    go(page, "Import Skills")
    page.get_by_label("Spreadsheet or list").set_input_files(workbook(tmp_path / "guild.xlsx"))
    submit(page, "Read the file")
    expect(page.locator("#reading")).to_contain_text("Safecracking needs its Attribute")
    page.get_by_label("Goes by").select_option("Attribute")
    expect(page.locator("#reading")).to_contain_text("2 to add")
    accessible(page)
    submit(page, "Take them in")

    for added in ("Class, Thief", "Skill steps, Legendary", "Skill, Safecracking"):
        expect(page.locator(".changes")).to_contain_text(added)
    assert len(house_rules.versions(server.visit)) == 1
    accessible(page)
    submit(page, "Adopt")
    expect(page.locator("#version-2")).to_contain_text("in play")
    expect(page.locator("#pending")).to_be_empty()

    page.goto(server.url + "/")
    button(page, "New character").click()
    dialog.get_by_label("Name").fill("Wren")
    submit(page, "Begin")
    page.locator("input[value=Thief]").check()
    expect(page.locator(".nameplate")).to_contain_text("Thief")
    page.get_by_role("searchbox").fill("Safecracking")
    for step in server.visit.rules.ladders["skill"].steps:
        page.get_by_role("button", name=re.compile(f"^Buy Safecracking.*{step}")).press("Enter")
    expect(page.get_by_role("button", name=re.compile("^Buy Safecracking"))).to_have_count(0)
    button(page, "Finish").click()
    button(dialog, "Finish anyway").click()
    expect(button(page, "Roll Safecracking")).to_be_visible()

    view = sheets.sheet_view(server.visit, server.visit.find("Wren").id)
    skill = next(each for each in view.tracks if each.track.name == "Safecracking")
    assert skill.step_text == "Legendary"
    # Eight steps cost 255 times the base price, and what is left of starting XP is halved.
    assert server.visit.sheet(server.visit.find("Wren")).holdings.total("balance", "xp") == 7250


def test_a_plain_list_is_completed_and_trimmed_on_a_phone(serve, browse, accessible):
    server = serve("karil")
    page = browse(server.link, 390)
    page.goto(server.url + "/rules/import")
    page.get_by_label("Pasted cells").fill("My skills\n\nJuggling\nKnots\nRapier\n")
    submit(page, "Read what is pasted")
    reading = page.locator("#reading")
    page.get_by_label("Category for all").select_option("General")
    expect(reading).not_to_contain_text("needs its Category")
    page.get_by_label("Attribute for all").select_option("Dexterity")
    expect(reading).not_to_contain_text("needs its Attribute")
    page.get_by_label("Line 5: Rapier").check()
    expect(reading).to_contain_text("2 to add")
    accessible(page)
    submit(page, "Take them in")
    expect(page.locator(".changes")).to_contain_text("Category: General; Attribute: Dexterity")


def test_on_a_phone_a_kit_a_switch_and_a_slip_in_the_text(serve, browse, accessible):
    server = serve("karil")
    page = browse(server.link, 390, color_scheme="dark")
    dialog = page.locator("#dialog")
    go(page, "Rules")
    switch = page.get_by_role("switch", name="Untrained checks")
    switch.click()
    expect(switch).not_to_be_checked()
    expect(page.locator("#pending")).to_contain_text("1 pending edit")
    accessible(page)

    page.goto(server.url + "/rules?chapter=group.kit")
    button(page, "Add kit").click()
    dialog.get_by_label("Name").fill("Smuggler")
    page.keyboard.press("Enter")
    dialog.get_by_label("Something more").select_option("Gives skills at a step")
    button(dialog, "Add…").click()
    dialog.get_by_label("Find").fill("sail")
    expect(dialog.get_by_label("Swimming")).to_be_hidden()
    dialog.get_by_label("Sailing").check()
    dialog.get_by_label("At step").select_option("Basic")
    accessible(page)
    button(dialog, "Keep").click()
    expect(dialog).to_contain_text("Gives Sailing at Basic.")
    save(page)

    go(page, "As text")
    text = page.locator("#rules-text")
    expect(text).to_have_value(re.compile("Smuggler"))
    text.fill(text.input_value() + "# Ours\n[tables.skill_prise.Mage]\nGeneral = 1\n")
    button(page, "Keep and check").click()
    expect(page.locator("#text-faults")).to_contain_text("skill_price")
    accessible(page)
    button(page, "Undo edit").click()
    expect(page.locator("#text-faults")).to_be_hidden()
    expect(text).not_to_have_value(re.compile("skill_prise"))
    for name in ("Versions", "Export", "Import", "Handout"):
        go(page, name)
        accessible(page)


def test_cells_are_typed_one_after_another_and_a_second_tab_sees_them(serve, browse):
    server = serve("karil")
    page = browse(server.link)
    page.goto(server.url + "/rules?chapter=ladder.skill")
    other = page.context.new_page()
    other.goto(page.url)
    page.get_by_label("Base price, Mage, General").focus()
    page.keyboard.type("310")
    page.keyboard.press("Tab")
    page.keyboard.type("32")
    expect(page.locator("#pending")).to_contain_text("1 pending edit")
    expect(page.locator("#book")).to_contain_text("was 300")
    for typed in ("0", "lots"):
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    expect(page.locator(".cell .refusal")).to_contain_text("not a number")
    expect(page.locator("#pending")).to_contain_text("2 pending edits")
    expect(page.get_by_label("Base price, Mage, Cleric")).to_have_value("lots")
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.get_by_label("Base price, Mage, Mage")).to_have_value("320")

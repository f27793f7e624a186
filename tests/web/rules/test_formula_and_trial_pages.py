from tests.web.replies import words


def test_a_formula_is_read_on_the_chosen_character_and_stays_text(serve):
    server = serve("karil")
    gm, isolde = server.gm(), server.visit.find("Isolde")
    value = next(iter(server.visit.rules.values))
    asked = {"parts": "values", "part": value, "key": "formula", "who": isolde.id}
    strength = server.visit.sheet(isolde).whole("str")
    said = words(gm.get("/rules/formula", params=asked | {"typed": "Strength + 1"}))
    assert f"= {strength + 1} Isolde Varn: Strength {strength}" in said
    assert "<i>" not in gm.get("/rules/formula", params=asked | {"typed": "'<i>'"}).text
    assert gm.get("/rules/formula", params=asked | {"part": "nothing"}).status_code == 422


def test_a_try_follows_the_pending_edits_and_writes_nothing(serve):
    server = serve("karil")
    gm, position = server.gm(), server.visit.campaign.ledger.position()
    cell = {"table": "yes", "parts": "skill_price", "row": "Fighter", "column": "General"}
    gm.write("/rules/cell", **cell, typed="350")
    said = words(gm.get("/rules/trial", params={"find": "climb", "seed": 4}))
    assert "for 350 in XP was Rudimentary, for 300 in XP" in said
    assert "in round" in words(gm.get("/rules/trial", params={"find": "bandit", "seed": 4}))
    assert server.visit.campaign.ledger.position() == position
    gm.write("/rules/remove", parts="scores", part="str")
    assert "Mend the problems" in words(gm.get("/rules/trial"))


def test_an_outcome_that_never_happens_is_named_beside_its_check(serve):
    gm = serve("skilless").gm()
    gm.write("/rules/add", parts="outcomes.skill", name="Feat", like="success")
    assert "“success” never happens" in words(gm.get("/rules?chapter=checks"))


def test_a_problem_in_the_list_names_its_part(serve):
    server = serve("skilless")
    gm, check = server.gm(), server.visit.rules.checks["skill"]
    gm.write("/rules/cell", parts="checks", row="skill", column="roll", typed="3d6 + luk")
    assert f"{check.name}. In roll:" in words(gm.get("/rules"))

from rulewright.formula import Working, tidied


def test_a_part_that_only_restates_its_whole_is_dropped():
    rank = Working("Rank", "+3", parts=(Working("Stealth, rank", "3"),))
    assert tidied(rank, "Stealth") == Working("Rank", "+3")
    level = Working("Scout level 3", "6", "2 × 3", (Working("level", "3"),))
    assert tidied(level).parts == ()


def test_the_source_under_a_restatement_is_kept():
    source = Working("Talent (Scout)", "+1")
    talent = Working("Talent", "+1", parts=(Working("Stealth, Talent", "1", parts=(source,)),))
    assert tidied(talent, "Stealth").parts == (source,)


def test_minus_signs_are_true_and_hyphens_stay():
    assert tidied(Working("Hide", "-2", "1 - 3")) == Working("Hide", "−2", "1 − 3")
    assert tidied(Working("Folk", "Half-Elf, 2-4")).value == "Half-Elf, 2-4"

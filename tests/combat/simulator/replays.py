"""Plays a fight in the kernel and in the tracker, and compares the two."""

from rulewright.combat.loop.records import FALLEN, HIT_POINTS, NOBODY, STANDING
from rulewright.combat.simulator.kernel_loop import seed_of
from rulewright.combat.simulator.pair_fight import NoQuickForm
from rulewright.combat.simulator.players import PlainPlayer
from rulewright.combat.simulator.results import sides_of
from rulewright.combat.simulator.sample_fight import FightReplayer, by_the_tracker, left_to_tactics


def replayed(start, seed, fights):
    """Plays each fight both ways. Equal generators afterwards mean that the same draws were made.

    It gives the logs or, if the kernel will not take the fight and the tracker has played it, None.
    """
    start, story = left_to_tactics(start), []
    try:
        player = PlainPlayer(start)
    except NoQuickForm:
        assert by_the_tracker(start, seed_of(seed, 0)).is_over
        return None
    for index in range(fights):
        _, (winner,) = player.play(seed, index, 1)
        replayer = FightReplayer(start, seed_of(seed, index))
        tracked, played = replayer.replay(), player.world.fighters[:-1]
        log = "\n".join(line.text for line in tracked.log)
        assert [
            (me.sheet & HIT_POINTS, bool(me.state & STANDING), bool(me.state & FALLEN))
            for me in played
        ] == [
            (stance.hit_points, tracked.is_standing(who), stance.status == "down")
            for who, stance in enumerate(tracked.state.stances)
        ], log
        assert [me.luck for me in played] == replayer.luck, log
        assert winner == sides_of(start).get(tracked.winner, NOBODY), log
        assert player.world.round == tracked.state.round, log
        story.append(log)
    return "\n".join(story)

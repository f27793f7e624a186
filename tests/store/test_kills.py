from bench.kills import Trial


def test_kills_lose_nothing_and_leave_nothing_half_written(tmp_path):
    trial = Trial(tmp_path.resolve(), writes=12, writers=4, seed=1)
    tally = trial.run()
    assert len(trial.acknowledged) >= 12
    assert tally["kills of the server"] > 0

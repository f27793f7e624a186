from random import Random

import pytest

from tests.fuzz.fuzzing import PARSERS, is_accepted, spoilt

RUNS = {"rules": 20, "export": 20, "import": 30, "change": 60, "fight-file": 100}


@pytest.mark.parametrize("parser", PARSERS)
def test_spoilt_input_gives_a_result_or_a_refusal(parser):
    samples, random = PARSERS[parser][1](), Random(1)
    assert any(is_accepted(parser, sample) for sample in samples)
    verdicts = [is_accepted(parser, spoilt(samples, random)) for _ in range(RUNS.get(parser, 300))]
    assert not all(verdicts)

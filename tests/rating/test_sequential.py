"""The test that `compare` stops by."""

from random import Random

import pytest
from simulate_compare import against_a_field, against_each_other, simulate

from ryzykanci_referee.rating.sequential import SequentialTest, Standard, Verdict
from ryzykanci_referee.runs.compare.design import By, Design


@pytest.mark.parametrize(("field", "model"), [(0, against_each_other), (1, against_a_field)])
def test_the_error_rates_hold_although_it_looks_after_every_deal(field, model):
    design, standard = Design.of(4, field), Standard(margin=0.1)
    equals, _ = simulate(design, model(4, 0, 0.3), standard, 400)
    assert equals[Verdict.BETTER] + equals[Verdict.WORSE] <= 0.05 * 400
    unequals, _ = simulate(design, model(4, 0.1, 0.3), standard, 400)
    assert unequals[Verdict.BETTER] >= 0.9 * 400


@pytest.mark.parametrize(("seats", "field", "spread"), [(4, 0, 4), (2, 0, 12), (5, 1, 3)])
def test_they_hold_for_scores_too(seats, field, spread):
    """One deal in twenty has three times the spread."""
    design, standard = Design.of(seats, field), Standard(margin=spread / 4)

    def around(mean):
        return lambda random: random.gauss(mean, spread * (3 if random.random() < 0.05 else 1))

    equals, _ = simulate(design, around(0), standard, 300, By.SCORE)
    assert equals[Verdict.BETTER] + equals[Verdict.WORSE] <= 0.05 * 300
    unequals, _ = simulate(design, around(standard.margin), standard, 300, By.SCORE)
    assert unequals[Verdict.BETTER] >= 0.9 * 300


def test_a_lead_far_beyond_the_cap_is_inside_its_interval():
    random, test = Random(0), Design.of(4, 0).test(By.SCORE, Standard(margin=1))
    for _ in range(200):
        test.add(random.gauss(40, 4))
    low, high = test.interval()
    assert 38 < low < 40 < high < 42


def test_rare_large_differences_do_not_fool_it():
    """NEW is a little ahead in nine deals of ten, and far behind in the tenth."""

    def draw(random):
        return 0.1 if random.random() < 0.9 else -0.9

    verdicts, _ = simulate(Design.of(2, 0), draw, Standard(margin=0.1), 400)
    assert verdicts[Verdict.BETTER] + verdicts[Verdict.WORSE] <= 0.05 * 400


@pytest.mark.parametrize("bound", [0.4, 0.5, 1])
@pytest.mark.parametrize(
    ("sign", "verdict", "most"), [(1, "better", 12), (-1, "worse", 12), (0, "equal", 150)]
)
def test_deals_that_are_all_alike_give_a_quick_verdict(bound, sign, verdict, most):
    test = SequentialTest(bound, Standard())
    assert test.interval() == (-bound, bound)
    while test.verdict is Verdict.UNDECIDED:
        test.add(sign * bound)
    assert test.verdict == verdict and test.deals <= most


@pytest.mark.parametrize("difference", [-0.1, 0, 0.05, 0.1])
def test_the_interval_agrees_with_the_verdict(difference):
    random, draw = Random(1), against_each_other(4, difference, 0.3)
    for _ in range(10):
        test = SequentialTest(0.5, Standard(margin=0.1))
        while test.verdict is Verdict.UNDECIDED:
            test.add(draw(random))
        low, high = test.interval()
        agrees = {"better": low >= 0, "worse": high <= 0, "equal": -0.1001 < low < high < 0.1001}
        assert agrees[test.verdict] and low <= test.mean <= high

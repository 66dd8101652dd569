from ryzykanci_referee.match.clock import NO_LIMIT_MS, Clock, Reserve


def test_overruns_drain_the_reserve_and_spare_time_refills_it():
    reserve = Reserve(Clock(100, 2000))
    assert reserve.limit_ms(3) == 2300
    reserve.settle(3, 1.0)
    assert reserve.limit_ms(1) == 1400
    reserve.settle(2, 0.0)
    assert reserve.limit_ms(1) == 1600
    reserve.settle(50, 0.0)
    assert reserve.limit_ms(1) == 2100


def test_the_limit_fits_an_int32():
    assert Reserve(Clock(86_400_000, 0)).limit_ms(512) == NO_LIMIT_MS

import random
from dataclasses import fields, replace
from enum import Enum

import pytest

from positions import SEAT_COUNTS, finish, playout, position, random_game, record, snapshot
from ryzykanci import (
    Card,
    CardDrawn,
    Character,
    ExpeditionEnded,
    FaceThreat,
    Fault,
    Forfeited,
    HandReceived,
    Moved,
    RoundStarted,
    State,
    Stuck,
    Symbol,
    TakeBack,
    Threat,
)
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.events import history_seen_by
from ryzykanci.rules.replay import BrokenRules, _RecordedChance

GAME = record(random_game(5, 1))
END = len(GAME.events)


def starts(game):
    return [event for event in game.events if isinstance(event, RoundStarted)]


def spliced(start, stop, *events, game=GAME):
    return replace(game, events=(*game.events[:start], *events, *game.events[stop:]))


def last(kind):
    return max(i for i, event in enumerate(GAME.events) if isinstance(event, kind))


def assert_followed(state):
    *_, (end, event) = record(state).follow()
    assert (snapshot(end), event) == (snapshot(state), None)


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_real_games_are_followed_to_the_same_end(seat_count):
    games = [random_game(seat_count, seed) for seed in range(60)]
    for game in games:
        assert_followed(game)
    third_deals = [starts(game)[2] for game in games]
    assert any(deal.reshuffled for deal in third_deals) == (seat_count >= 4)
    assert any(len(deal.hands[0]) < 6 for deal in third_deals) == (seat_count == 5)


def test_a_game_with_a_very_short_deal_is_followed():
    sizes = set()
    for seed in range(40):
        state, rng = State(5, seed), random.Random(seed)
        while not state.is_over:
            state.apply(min(state.legal_moves, key=lambda m: (loss(state, m), rng.random())))
        assert_followed(state)
        sizes.add(len(starts(state)[2].hands[0]))
    assert min(sizes) <= 4


@pytest.mark.parametrize("discards", ["", "guide:1", "guide:1 guide:2 guide:3 guide:ring"])
def test_recorded_luck_reproduces_a_deal_of_one_card_or_none(discards):
    # Real games almost never get here, so this starts from the end of round 2.
    deck = "reporter:3 reporter:1 reporter:2"
    state = position("| hunter:1", *["out"] * 4, round=2, deck=deck, discards=discards)
    twin = state.copy()
    state.apply(FaceThreat(Threat.TRAP))
    twin.chance = _RecordedChance(state.events)
    twin.apply(FaceThreat(Threat.TRAP))
    assert snapshot(twin) == snapshot(state)


def loss(state, move):
    """How many cards a move sends to the discards at once."""
    if not isinstance(move, FaceThreat):
        return 0
    return len(move.threat.outcomes(state.expeditions[state.seat], move.position)[0])


def test_a_game_with_another_card_list_is_followed():
    rings = sorted([Card.of(character, Symbol.RING) for character in Character] * 9)
    state = finish(State(5, 0, rings))
    assert_followed(state)
    assert (record(state).cards, GAME.cards) == (tuple(rings), STANDARD_DECK)


def test_forfeits_are_followed():
    for step, state in enumerate(playout(State(3, 0))):
        if step in (0, 40):
            state.forfeit(step % 3, Fault.TIMEOUT, "slow")
    assert_followed(state)
    assert state.forfeited == (0, 1)


def test_following_gives_each_move_with_its_note_and_its_position():
    noted = [replace(e, note="hm") if isinstance(e, Moved) else e for e in GAME.events]
    steps = [(s.seat, e) for s, e in replace(GAME, events=tuple(noted)).follow() if e]
    assert steps == [(event.seat, event) for event in noted if isinstance(event, Moved)]


@pytest.mark.parametrize(
    ("kind", "change", "why"),
    [
        (Moved, {"seat": 7}, "must move now"),
        (Moved, {"move": TakeBack(0)}, "not legal here"),
        (CardDrawn, {"card": Card.HIDDEN}, "card should be"),
        (HandReceived, {"cards": ()}, "cards should be"),
        (Stuck, {"seat": 7}, "seat should be"),
        (ExpeditionEnded, {"lost": (Card.HIDDEN,) * 2}, "lost should be"),
        (ExpeditionEnded, {"banked": STANDARD_DECK}, "banked should be"),
        (RoundStarted, {"round": 2}, "round should be 3"),
        (RoundStarted, {"first_seat": 7}, "first_seat should be"),
        (RoundStarted, {"reshuffled": False}, "reshuffled should be True"),
        (RoundStarted, {"threats": starts(GAME)[0].threats}, "threats cannot come from"),
        (RoundStarted, {"hands": starts(GAME)[0].hands}, "hands cannot come from"),
        (RoundStarted, {"hands": ()}, "hands cannot come from"),
    ],
)
def test_a_changed_event_is_named(kind, change, why):
    index = last(kind)
    game = spliced(index, index + 1, replace(GAME.events[index], **change))
    with pytest.raises(BrokenRules, match=f"^event {index} is wrong .*{why}"):
        game.verify()


def test_a_sandstorm_cannot_take_a_card_that_is_not_in_the_row():
    game, index = next(
        (game, index + 1)
        for game in (record(random_game(4, seed)) for seed in range(20))
        for index, event in enumerate(game.events)
        if isinstance(event, Moved)
        and event.move == FaceThreat(Threat.SANDSTORM)
        and len(game.events[index + 1].banked) > 1
    )
    ended = game.events[index]
    stranger = next(c for c in STANDARD_DECK if c not in ended.lost + ended.banked)
    forged = replace(ended, lost=tuple(sorted((ended.lost[0], stranger))))
    with pytest.raises(BrokenRules, match=f"^event {index} is wrong"):
        spliced(index, index + 1, forged, game=game).verify()


def with_first_seat_result(**change):
    seats = (replace(GAME.result.seats[0], **change), *GAME.result.seats[1:])
    return replace(GAME, result=replace(GAME.result, seats=seats))


CRASH = Forfeited(0, Fault.CRASH)
BROKEN = {
    "no events": (spliced(0, END), "event 0 is wrong"),
    "no deal": (spliced(0, 1), "event 0 is wrong"),
    "cards missing": (spliced(0, 1, replace(GAME.events[0], deck=())), "event 0 is wrong"),
    "one seat's history": (spliced(0, END, *history_seen_by(0, GAME.events)), "event 0 is wrong"),
    "a player missing": (replace(GAME, players=GAME.players[1:]), "event 0 is wrong"),
    "no players": (replace(GAME, players=()), "it has 0 players"),
    "cut short": (spliced(10, END), "event 10 is missing"),
    "last event missing": (spliced(END - 1, END), f"event {END - 1} is missing"),
    "goes on": (spliced(END, END, CRASH), f"event {END} is wrong .*the game is over"),
    "forfeits twice": (spliced(1, 1, CRASH, CRASH), "event 2 is wrong .*no game to forfeit"),
    "forfeit not counted": (spliced(1, 1, CRASH), "the result is wrong"),
    "score": (with_first_seat_result(score=999), "the result is wrong: seat 0's score should be"),
    "winner": (replace(GAME, result=replace(GAME.result, winner=9)), "the result is wrong"),
    "no seats": (replace(GAME, result=replace(GAME.result, seats=())), "the result is wrong"),
}


@pytest.mark.parametrize(("game", "message"), BROKEN.values(), ids=BROKEN)
def test_a_broken_replay_says_what_is_wrong(game, message):
    with pytest.raises(BrokenRules, match=f"^{message}"):
        game.verify()


def test_following_never_yields_the_forfeit_of_a_seat_that_is_not_there():
    with pytest.raises(BrokenRules, match=r"^event 1 is wrong"):
        next(spliced(1, 1, Forfeited(7, Fault.CRASH)).follow())


def damaged(value, rng):
    """Another value of the same type, or by chance the same one."""
    if isinstance(value, Enum):
        return rng.choice(list(type(value)))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.randint(-2, 7)
    if isinstance(value, str) or value == ():
        return value
    if isinstance(value, tuple):
        at = rng.randrange(len(value))
        middle = rng.choice([(), (value[at],) * 2, (damaged(value[at], rng),)])
        return (*value[:at], *middle, *value[at + 1 :])
    name = rng.choice(fields(value)).name
    return replace(value, **{name: damaged(getattr(value, name), rng)})


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_random_damage_raises_only_broken_rules_and_never_blames_an_earlier_event(seat_count):
    rng = random.Random(seat_count)
    game = record(random_game(seat_count, 3))
    deals = [i for i, event in enumerate(game.events) if isinstance(event, RoundStarted)]
    for index in [*range(len(game.events)), *deals * 40]:
        event = game.events[index]
        forged = damaged(event, rng)
        # Another legal move, or another first deal, may well belong to a real game.
        may_pass = forged == event or isinstance(event, Moved) or index == 0
        try:
            spliced(index, index + 1, forged, game=game).verify()
        except BrokenRules as error:
            words = str(error).split()
            assert words[:2] == ["the", "result"] or int(words[1]) >= index
        else:
            assert may_pass, forged

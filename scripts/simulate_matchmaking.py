"""How many of a ladder's games it takes to place a newcomer among 100 bots of known strength.

A bot's showing in a game is its strength plus luck, and both have the same spread. A newcomer is
placed once it has been within 5 places of its true rank for 40 of its games running.
"""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from ryzykanci_referee.ladder.play.matchmaking import Candidate, choose_table, deals_for
from ryzykanci_referee.rating.skill import Rating, rate

BOTS, SEATS, WARM_UP_GAMES, GIVE_UP_GAMES = 100, 4, 12_000, 20_000
NEAR_PLACES, STAY_GAMES = 5, 40
Pair = Callable[[Sequence[Candidate], Random], tuple[list[Candidate], int]]


def matchmaking(field: Sequence[Candidate], random: Random) -> tuple[list[Candidate], int]:
    table = choose_table(field, SEATS, random)
    return table, deals_for(table)


def uniform(field: Sequence[Candidate], random: Random) -> tuple[list[Candidate], int]:
    """With one deal, which is the best case for it."""
    return random.sample(field, SEATS), 1


def play_match(
    field: list[Candidate], strengths: Sequence[float], pair: Pair, random: Random
) -> int:
    table, deals = pair(field, random)
    ratings, games = [bot.rating for bot in table], deals * SEATS
    for _ in range(games):
        shown = [strengths[bot.id] + random.gauss(0, 1) for bot in table]
        ratings = rate(ratings, [1 + sum(other > own for other in shown) for own in shown])
    match = 1 + max(bot.last_match for bot in field)
    for bot, rating in zip(table, ratings, strict=True):
        field[bot.id] = replace(bot, rating=rating, games=bot.games + games, last_match=match)
    return games


def games_to_place(
    field: list[Candidate], strengths: list[float], pair: Pair, random: Random
) -> int:
    field = [*field, Candidate(BOTS, None, Rating())]
    true_rank = sum(strength > strengths[BOTS] for strength in strengths)
    games = came_near_at = own_games_then = 0
    while field[BOTS].games < own_games_then + STAY_GAMES and games < GIVE_UP_GAMES:
        games += play_match(field, strengths, pair, random)
        rank = sum(bot.rating.cautious > field[BOTS].rating.cautious for bot in field)
        if abs(rank - true_rank) > NEAR_PLACES:
            came_near_at, own_games_then = games, field[BOTS].games
    return came_near_at


def simulate(newcomers: int) -> dict[str, list[int]]:
    """Their true ranks are spread evenly, and each joins the same warmed-up ladder."""
    random = Random(1)
    strengths = [random.gauss(0, 1) for _ in range(BOTS)]
    field = [Candidate(bot, None, Rating()) for bot in range(BOTS)]
    for _ in range(WARM_UP_GAMES // SEATS):
        play_match(field, strengths, uniform, random)
    joining = [statistics.NormalDist().inv_cdf((n + 0.5) / newcomers) for n in range(newcomers)]
    return {
        pair.__name__: [games_to_place(field, [*strengths, own], pair, random) for own in joining]
        for pair in (matchmaking, uniform)
    }


if __name__ == "__main__":
    for name, counts in simulate(20).items():
        print(
            f"{name}: mean {statistics.mean(counts):,.0f} games, "
            f"median {statistics.median(counts):,.0f}"
        )

"""Finding a player of a replay by the name that someone typed."""

from collections.abc import Sequence


def seats_named(players: Sequence[str], word: str) -> list[int]:
    """Letter case does not matter, and `mybot` finds a ladder's `Ada/mybot`, unless a player has
    exactly that name. `mybot#2` is another name."""
    names = [name.casefold() for name in players]
    without_owners = [name.rpartition("/")[2] for name in names]
    spellings = (players, word), (names, word.casefold()), (without_owners, word.casefold())
    for spelt, wanted in spellings:
        if seats := [seat for seat, name in enumerate(spelt) if name == wanted]:
            return seats
    return []

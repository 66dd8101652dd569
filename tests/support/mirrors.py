"""Python games with the luck of the WebAssembly simulator, so that the two play alike."""

from ryzykanci import Card

CARDS = [card for card in Card if card]
_WORD = 2**64


class SplitMix:
    """`Random` in the Rust simulator, as the chance of a `State`."""

    def __init__(self, seed):
        self._state = int.from_bytes(seed, "little")

    def below(self, bound):
        self._state = bits = (self._state + 0x9E3779B97F4A7C15) % _WORD
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % _WORD
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % _WORD
        return ((bits ^ bits >> 31) >> 32) * bound >> 32

    def _swapped(self, things, count):
        things = list(things)
        for place in range(count):
            other = place + self.below(len(things) - place)
            things[place], things[other] = things[other], things[place]
        return things

    def shuffle(self, state, cards):
        return self._swapped(cards, len(cards) - 1)

    def draw_threats(self, state, threats, count):
        return self._swapped(threats, count)[:count]

    def sandstorm(self, state, expedition):
        row = list(expedition)
        return [row.pop(self.below(len(row))) for _ in range(2)]


def chances(seeds):
    return [SplitMix(seeds[start : start + 8]) for start in range(0, len(seeds), 8)]


def uncounted(counts):
    """The cards of a pile that is given as 56 counts."""
    return [card for card, count in zip(CARDS, counts, strict=True) if count for _ in range(count)]

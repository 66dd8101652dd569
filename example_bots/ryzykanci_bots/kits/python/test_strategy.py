import unittest
from dataclasses import replace

from ryzykanci import Card, FaceThreat, Player, State, Threat

from strategy import Strategy


class StrategyTest(unittest.TestCase):
    def test_it_faces_the_threat_that_spares_its_gems(self):
        row = (Card.GUIDE_THREE_GEMS, Card.REPORTER_RING)
        me = Player(row, hand_size=0, treasure_size=0, active=True)
        view = State(2, 1).view(0)
        view = replace(view, players=(me, view.players[1]))
        moves = [FaceThreat(Threat.VOLCANO), FaceThreat(Threat.NATIVE)]
        self.assertEqual(Strategy().choose(view, moves), FaceThreat(Threat.VOLCANO))

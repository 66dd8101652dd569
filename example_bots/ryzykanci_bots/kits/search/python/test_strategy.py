import unittest

from ryzykanci import Card, FaceThreat, State, Threat

from strategy import Strategy


class StrategyTest(unittest.TestCase):
    def test_it_leaves_an_opponent_the_threat_that_hurts(self):
        state = State(2, 1)
        state.hands = [[], [Card.HUNTER_THREE_GEMS]]
        state.expeditions[1] = [Card.GUIDE_THREE_GEMS]
        state.threats = Threat.JAGUAR, Threat.NATIVE
        moves = [FaceThreat(Threat.NATIVE), FaceThreat(Threat.JAGUAR)]
        bot = Strategy()
        bot.playouts = 200
        self.assertEqual(bot.choose(state.view(0), moves), FaceThreat(Threat.JAGUAR))

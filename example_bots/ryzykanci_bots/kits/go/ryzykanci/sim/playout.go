package sim

import "bot/ryzykanci/pb"

// A Policy says how much the seat that chooses likes a legal move. It must not change the state.
//
// Go puts a State that is shown to a Policy on the heap. To allocate nothing, keep one State for
// your playouts, and assign to it before each.
type Policy func(state *State, move Move) float64

// PlayOut has everyone make the move that policy values most, until lastRound is over.
func (s *State) PlayOut(lastRound int, dice *Dice, policy Policy) {
	moves := make([]Move, 0, maxMoves)
	for s.Round <= lastRound && !s.IsOver() {
		s.apply(s.bestOf(s.AppendMoves(moves), policy), dice)
	}
}

// PlayOutRandomly has everyone make random moves, until lastRound is over.
func (s *State) PlayOutRandomly(lastRound int, dice *Dice) {
	for s.Round <= lastRound && !s.IsOver() {
		s.apply(s.RandomMove(dice), dice)
	}
}

// BestMove returns the first of the legal moves that policy values most, or NoMove once the game is
// over.
func (s *State) BestMove(policy Policy) Move {
	return s.bestOf(s.AppendMoves(make([]Move, 0, maxMoves)), policy)
}

func (s *State) bestOf(moves []Move, policy Policy) Move {
	if len(moves) == 1 {
		return moves[0]
	}
	best, highest := NoMove, 0.0
	for _, move := range moves {
		if value := policy(s, move); value > highest || best == NoMove {
			best, highest = move, value
		}
	}
	return best
}

// RandomMove returns a legal move, each as likely, or NoMove once the game is over.
//
// It draws the move field by field, which is quicker than listing them all.
func (s *State) RandomMove(dice *Dice) Move {
	switch s.choice.kind {
	case KindPlayCard:
		sides := 1 + count(s.Expeditions[s.Seat].Len() > 0)
		return PlayCard(pick(dice, s.playable()), pb.Side_SIDE_RIGHT-pb.Side(dice.Below(sides)))
	case KindSwapHands:
		return SwapHands(pick(dice, s.Opponents()))
	case KindTakeBack:
		first, n := s.playedBefore()
		return TakeBack(first + dice.Below(n))
	case KindSwapCards:
		first, n := s.playedBefore()
		lot := dice.Below(s.opposingCards())
		for target := range s.Opponents().All() {
			if lot < s.Expeditions[target].Len() {
				return SwapCards(first+dice.Below(n), target, lot)
			}
			lot -= s.Expeditions[target].Len()
		}
	case KindBuryCard:
		return BuryCard(pick(dice, s.Hands[s.Seat].Distinct()))
	case KindGiveCard:
		return GiveCard(pick(dice, s.Opponents()), pick(dice, s.Hands[s.Seat].Distinct()))
	case KindReturnCard:
		return ReturnCard(pick(dice, s.heldBefore()))
	case KindIntimidate:
		return Intimidate(1 + pb.Character(dice.Below(int(lastIntimidated))))
	case KindFaceThreat:
		// The lots past the open threats are for the Rope bridge's later positions.
		open := s.Threats.Len()
		lot := dice.Below(open + s.laterBridges())
		if lot >= open {
			return FaceThreat(pb.Threat_THREAT_ROPE_BRIDGE, 1+lot-open)
		}
		return FaceThreat(s.Threats.nth(lot), 0)
	}
	return NoMove
}

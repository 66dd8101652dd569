package sim

import (
	"slices"

	"bot/ryzykanci/pb"
)

// Everyone but the Artifact Hunter, who comes last, can be intimidated.
const lastIntimidated = pb.Character_CHARACTER_HUNTER - 1

// maxMoves is more than any choice offers: at most 30 cards are dealt, which allow 210 swaps.
const maxMoves = 256

// A choice is what the game waits for.
type choice struct {
	kind Kind    // KindNone once the game is over.
	gift Card    // For ReturnCard: what the Collector gave.
	side pb.Side // For TakeBack and SwapCards: where the card was just played.
}

// LegalMoves returns one or more moves, all of one kind, in the referee's order, or none once the
// game is over.
func (s *State) LegalMoves() []Move { return s.AppendMoves(nil) }

// IsLegal reports whether the rules allow this move now.
func (s *State) IsLegal(move Move) bool {
	return slices.Contains(s.AppendMoves(make([]Move, 0, maxMoves)), move)
}

// AppendMoves appends the legal moves to a list, so that one list can be used again and again.
func (s *State) AppendMoves(moves []Move) []Move {
	hand := s.Hands[s.Seat].Distinct()
	switch s.choice.kind {
	case KindPlayCard:
		for card := range s.playable().All() {
			if s.Expeditions[s.Seat].Len() > 0 {
				moves = append(moves, PlayCard(card, pb.Side_SIDE_LEFT))
			}
			moves = append(moves, PlayCard(card, pb.Side_SIDE_RIGHT))
		}
	case KindSwapHands:
		for target := range s.Opponents().All() {
			moves = append(moves, SwapHands(target))
		}
	case KindTakeBack:
		first, n := s.playedBefore()
		for i := range n {
			moves = append(moves, TakeBack(first+i))
		}
	case KindSwapCards:
		first, n := s.playedBefore()
		for i := range n {
			for target := range s.Opponents().All() {
				for position := range s.Expeditions[target].Len() {
					moves = append(moves, SwapCards(first+i, target, position))
				}
			}
		}
	case KindBuryCard:
		for card := range hand.All() {
			moves = append(moves, BuryCard(card))
		}
	case KindGiveCard:
		for target := range s.Opponents().All() {
			for card := range hand.All() {
				moves = append(moves, GiveCard(target, card))
			}
		}
	case KindReturnCard:
		for card := range s.heldBefore().All() {
			moves = append(moves, ReturnCard(card))
		}
	case KindIntimidate:
		for character := range lastIntimidated {
			moves = append(moves, Intimidate(character+1))
		}
	case KindFaceThreat:
		for threat := range s.Threats.All() {
			moves = append(moves, FaceThreat(threat, 0))
			if threat == pb.Threat_THREAT_ROPE_BRIDGE {
				for i := range s.laterBridges() {
					moves = append(moves, FaceThreat(threat, i+1))
				}
			}
		}
	}
	return moves
}

// playable returns the cards that the seat in turn may play.
func (s *State) playable() Set[Card] {
	return s.Hands[s.Seat].distinct &^ s.Expeditions[s.Seat].blocked &^ ofCharacter(s.Intimidated)
}

// playedBefore returns the positions of all the cards but the one that was just played.
func (s *State) playedBefore() (first, n int) {
	return count(s.choice.side == pb.Side_SIDE_LEFT), s.Expeditions[s.Seat].Len() - 1
}

// heldBefore returns the cards in the hand, less the Collector's gift unless its twin was there.
func (s *State) heldBefore() Set[Card] {
	hand := &s.Hands[s.Seat]
	if hand.Count(s.choice.gift) > 1 {
		return hand.distinct
	}
	return hand.distinct.Without(s.choice.gift)
}

// laterBridges returns how many positions an open Rope bridge offers besides 0.
func (s *State) laterBridges() int {
	return max(0, s.Expeditions[s.Seat].Len()-2) * count(s.Threats.Has(pb.Threat_THREAT_ROPE_BRIDGE))
}

// opposingCards returns the number of cards in the opponents' expeditions.
func (s *State) opposingCards() int {
	total := -s.Expeditions[s.Seat].Len()
	for seat := range s.Expeditions { // Those who have left the round have none.
		total += s.Expeditions[seat].Len()
	}
	return total
}

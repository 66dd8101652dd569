package sim

import (
	"fmt"

	"bot/ryzykanci/pb"
)

const (
	Rounds   = 3 // In a game.
	MaxSeats = 5
)

// A State is a whole game, with nothing hidden, stopped at a choice. Assign it to copy it, and
// compare it with ==. Its arrays are by seat.
//
// Read the fields freely. If you change them to set up a position, call Resume afterwards.
type State struct {
	SeatCount   int
	Round       int
	Seat        int // Who chooses now.
	TurnSeat    int // Whose turn it is: Seat, unless that one is answering a Collector.
	Hands       [MaxSeats]Pile
	Expeditions [MaxSeats]Row
	Treasures   [MaxSeats]Pile
	Active      Seats // Those who have not faced a threat in this round.
	Forfeited   Seats
	Intimidated pb.Character // CHARACTER_UNSPECIFIED while nobody is.
	Deck        Deck
	Discards    Pile

	Threats          Threats // Still open.
	FacedThreats     Threats // Used in this round.
	DiscardedThreats Threats // Used in earlier rounds and not shuffled back.

	choice choice
}

// NewState deals a game for 2 to 5 seats. The cards must be nine of each character.
func NewState(seatCount int, cards Pile, dice *Dice) (State, error) {
	if err := checkSeatCount(seatCount); err != nil {
		return State{}, err
	}
	if err := checkDeck(&cards); err != nil {
		return State{}, err
	}
	s := State{SeatCount: seatCount, Discards: cards}
	s.startRound(0, dice)
	return s, nil
}

func checkSeatCount(seatCount int) error {
	if seatCount < 2 || seatCount > MaxSeats {
		return fmt.Errorf("a game has 2 to %d players, not %d", MaxSeats, seatCount)
	}
	return nil
}

// IsOver reports whether the last round has ended.
func (s *State) IsOver() bool { return s.choice.kind == KindNone }

// Opponents returns the active seats, but for the one that chooses.
func (s *State) Opponents() Seats { return s.Active.Without(s.Seat) }

// Result returns scores and places: before the end, those of the treasure that is banked so far.
func (s *State) Result() Result { return Rank(s.Treasures[:s.SeatCount], s.Forfeited) }

// Apply makes a move and goes on to the next choice. An illegal move is an error, and changes nothing.
func (s *State) Apply(move Move, dice *Dice) error {
	if !s.IsLegal(move) {
		return illegal(move)
	}
	s.apply(move, dice)
	return nil
}

func illegal(move Move) error { return fmt.Errorf("the move %v is not legal now", move) }

func (s *State) apply(move Move, dice *Dice) {
	hand, row := &s.Hands[s.Seat], &s.Expeditions[s.Seat]
	card, target := move.Card(), move.TargetSeat()
	switch move.Kind() {
	case KindPlayCard:
		hand.Remove(card)
		row.Add(card, move.Side())
		if s.choice = s.effect(card, move.Side()); s.choice.kind != KindNone {
			return
		}
	case KindSwapHands:
		*hand, s.Hands[target] = s.Hands[target], *hand
	case KindTakeBack:
		hand.Add(row.remove(move.Position()))
	case KindSwapCards:
		row.swap(move.Position(), &s.Expeditions[target], move.TargetPosition())
	case KindBuryCard:
		hand.Remove(card)
		s.Deck.PutUnder(card)
	case KindGiveCard:
		hand.Remove(card)
		s.Hands[target].Add(card)
		s.Seat, s.choice = target, choice{kind: KindReturnCard, gift: card}
		return
	case KindReturnCard:
		hand.Remove(card)
		s.Hands[s.TurnSeat].Add(card)
	case KindIntimidate:
		s.Intimidated = move.Character()
	case KindFaceThreat:
		s.faceThreat(move.Threat(), move.Position(), dice)
		if s.Active == 0 {
			s.endRound(dice)
			return
		}
	}
	s.startTurn(s.Active.after(s.TurnSeat))
}

// effect begins what a card does once it is played, and returns the choice that follows, if any.
func (s *State) effect(card Card, side pb.Side) choice {
	hand, row := &s.Hands[s.Seat], &s.Expeditions[s.Seat]
	if hand.Len() == 0 {
		return choice{kind: KindFaceThreat}
	}
	switch card.Character() {
	case pb.Character_CHARACTER_REPORTER:
	case pb.Character_CHARACTER_ADVENTURER:
		if s.Opponents() != 0 {
			return choice{kind: KindSwapHands}
		}
	case pb.Character_CHARACTER_GUIDE:
		if row.Len() > 1 {
			return choice{kind: KindTakeBack, side: side}
		}
	case pb.Character_CHARACTER_AERONAUT:
		if row.Len() > 1 && s.opposingCards() > 0 {
			return choice{kind: KindSwapCards, side: side}
		}
	case pb.Character_CHARACTER_PROFESSOR:
		if s.Deck.Len() > 0 {
			s.Deck.deal(1, hand)
			return choice{kind: KindBuryCard}
		}
	case pb.Character_CHARACTER_COLLECTOR:
		if s.Opponents() != 0 {
			return choice{kind: KindGiveCard}
		}
	case pb.Character_CHARACTER_HUNTER:
		return choice{kind: KindIntimidate}
	}
	return choice{}
}

func (s *State) faceThreat(threat pb.Threat, position int, dice *Dice) {
	row := s.Expeditions[s.Seat].Cards()
	lost := Losses(threat, row, position)
	if threat == pb.Threat_THREAT_SANDSTORM && len(row) > 2 {
		first, second := dice.Below(len(row)), dice.Below(len(row)-1)
		lost = SetOf(first, second+count(second >= first))
	}
	piles := [...]*Pile{&s.Treasures[s.Seat], &s.Discards}
	for i, card := range row {
		piles[count(lost.Has(i))].Add(card)
	}
	s.retire(s.Seat, threat)
}

// retire takes a seat out of the round, once its expedition has been shared out.
func (s *State) retire(seat int, threat pb.Threat) {
	s.Expeditions[seat] = Row{}
	s.Threats = s.Threats.Without(threat)
	s.FacedThreats = s.FacedThreats.With(threat)
	s.Active = s.Active.Without(seat)
}

func (s *State) startTurn(seat int) {
	s.Seat, s.TurnSeat, s.choice = seat, seat, choice{kind: KindPlayCard}
	if s.playable() == 0 {
		s.Discards.addAll(&s.Hands[seat])
		s.Hands[seat] = Pile{}
		s.choice.kind = KindFaceThreat
	}
}

func (s *State) endRound(dice *Dice) {
	if s.Round < Rounds {
		s.startRound((s.Seat+1)%s.SeatCount, dice)
	} else {
		s.choice = choice{}
	}
}

func (s *State) startRound(firstSeat int, dice *Dice) {
	seats, used := s.SeatCount, s.DiscardedThreats|s.FacedThreats
	if unused := allThreats &^ used; unused.Len() < seats {
		s.openRound(unused | drawThreats(used, seats-unused.Len(), dice))
	} else {
		s.openRound(drawThreats(unused, seats, dice))
	}

	handSize := 6
	if seats == 2 {
		handSize = 9
	}
	if s.Deck.Len() < seats*handSize {
		s.Deck.shuffleUnder(&s.Discards, dice)
		s.Discards = Pile{}
	}
	dealt, seat := seats*min(handSize, s.Deck.Len()/seats), firstSeat
	for _, card := range s.Deck.Cards()[:dealt] {
		s.Hands[seat].Add(card)
		seat = (seat + 1) * count(seat+1 < seats)
	}
	s.Deck.drop(dealt)
	s.startTurn(firstSeat)
}

// openRound is all of a round's start but the deal.
func (s *State) openRound(threats Threats) {
	s.DiscardedThreats |= s.FacedThreats
	if (allThreats &^ s.DiscardedThreats).Len() < s.SeatCount {
		s.DiscardedThreats = 0
	}
	s.Threats, s.FacedThreats = threats, 0
	s.Round++
	s.Active = 1<<s.SeatCount - 1
	s.Intimidated = pb.Character_CHARACTER_UNSPECIFIED
}

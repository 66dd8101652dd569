package sim

import (
	"cmp"
	"errors"
	"fmt"

	"bot/ryzykanci/pb"
)

// A Kind tells the nine kinds of move apart.
type Kind uint8

// The function that makes each kind of move says what it does.
const (
	KindNone Kind = iota // That of NoMove.
	KindPlayCard
	KindSwapHands
	KindTakeBack
	KindSwapCards
	KindBuryCard
	KindGiveCard
	KindReturnCard
	KindIntimidate
	KindFaceThreat
)

// A Move is one choice. Compare moves with ==. A field that its kind lacks reads as 0.
//
// It is one number with a byte for each field, because Go keeps no struct so wide in a register.
type Move uint64

// NoMove is what a finished game offers.
const NoMove Move = 0

// Where each field begins. The kind is the lowest byte.
const (
	atCard = 8 * (iota + 1)
	atSide
	atPosition
	atTargetSeat
	atTargetPosition
	atCharacter
	atThreat
)

// field turns a value that does not fit into 255, which no legal move has.
func field[T member](value T, at int) Move { return Move(min(uint(value), 255)) << at }

// PlayCard adds a card to one end of your expedition. An empty one offers only the right.
func PlayCard(card Card, side pb.Side) Move {
	return Move(KindPlayCard) | field(card, atCard) | field(side, atSide)
}

// SwapHands, the Adventurer's effect, exchanges whole hands.
func SwapHands(targetSeat int) Move { return Move(KindSwapHands) | field(targetSeat, atTargetSeat) }

// TakeBack, the Guide's effect, takes a card of your expedition back into your hand.
func TakeBack(position int) Move { return Move(KindTakeBack) | field(position, atPosition) }

// SwapCards, the Aeronaut's effect, exchanges a card of your expedition with a card of another.
func SwapCards(position, targetSeat, targetPosition int) Move {
	return Move(KindSwapCards) | field(position, atPosition) |
		field(targetSeat, atTargetSeat) | field(targetPosition, atTargetPosition)
}

// BuryCard, which follows the Professor's draw, puts a card under the deck.
func BuryCard(card Card) Move { return Move(KindBuryCard) | field(card, atCard) }

// GiveCard, the Collector's effect, hands a card over.
func GiveCard(targetSeat int, card Card) Move {
	return Move(KindGiveCard) | field(targetSeat, atTargetSeat) | field(card, atCard)
}

// ReturnCard, the answer of the Collector's target, hands back a card that it held before.
func ReturnCard(card Card) Move { return Move(KindReturnCard) | field(card, atCard) }

// Intimidate, the Artifact Hunter's effect, forbids everyone to play a character.
func Intimidate(character pb.Character) Move {
	return Move(KindIntimidate) | field(character, atCharacter)
}

// FaceThreat ends your round. For a Rope bridge, position is the left one of the two cards to lose.
func FaceThreat(threat pb.Threat, position int) Move {
	return Move(KindFaceThreat) | field(threat, atThreat) | field(position, atPosition)
}

func (m Move) Kind() Kind              { return Kind(m) }
func (m Move) Card() Card              { return Card(m >> atCard) }
func (m Move) Side() pb.Side           { return pb.Side(uint8(m >> atSide)) }
func (m Move) Position() int           { return int(uint8(m >> atPosition)) }
func (m Move) TargetSeat() int         { return int(uint8(m >> atTargetSeat)) }
func (m Move) TargetPosition() int     { return int(uint8(m >> atTargetPosition)) }
func (m Move) Character() pb.Character { return pb.Character(uint8(m >> atCharacter)) }
func (m Move) Threat() pb.Threat       { return pb.Threat(uint8(m >> atThreat)) }

func (m Move) String() string { return fmt.Sprintf("{%v}", m.Proto()) }

// MoveOf converts a move of the protocol. It fails for one that no game has, or whose card is hidden.
func MoveOf(move *pb.Move) (Move, error) {
	var m Move
	var err error
	card := func(number pb.Card) Card {
		c, bad := CardOf(number)
		err = cmp.Or(err, bad)
		return c
	}
	within := func(name string, value, lowest, highest int32) int {
		if err == nil && (value < lowest || value > highest) {
			err = fmt.Errorf("no move has the %s %d", name, value)
		}
		return int(value)
	}
	seat := func(value int32) int { return within("seat", value, 0, MaxSeats-1) }
	position := func(value int32) int { return within("position", value, 0, DeckSize-1) }

	switch kind := move.GetKind().(type) {
	case *pb.Move_PlayCard:
		side := kind.PlayCard.GetSide()
		within("side", int32(side), int32(pb.Side_SIDE_LEFT), int32(pb.Side_SIDE_RIGHT))
		m = PlayCard(card(kind.PlayCard.GetCard()), side)
	case *pb.Move_SwapHands:
		m = SwapHands(seat(kind.SwapHands.GetTargetSeat()))
	case *pb.Move_TakeBack:
		m = TakeBack(position(kind.TakeBack.GetPosition()))
	case *pb.Move_SwapCards:
		swap := kind.SwapCards
		m = SwapCards(position(swap.GetPosition()), seat(swap.GetTargetSeat()), position(swap.GetTargetPosition()))
	case *pb.Move_BuryCard:
		m = BuryCard(card(kind.BuryCard.GetCard()))
	case *pb.Move_GiveCard:
		m = GiveCard(seat(kind.GiveCard.GetTargetSeat()), card(kind.GiveCard.GetCard()))
	case *pb.Move_ReturnCard:
		m = ReturnCard(card(kind.ReturnCard.GetCard()))
	case *pb.Move_Intimidate:
		character := kind.Intimidate.GetCharacter()
		within("character", int32(character), 1, int32(lastIntimidated))
		m = Intimidate(character)
	case *pb.Move_FaceThreat:
		threat := kind.FaceThreat.GetThreat()
		within("threat", int32(threat), 1, int32(pb.Threat_THREAT_STORM))
		m = FaceThreat(threat, position(kind.FaceThreat.GetPosition()))
	default:
		err = errors.New("this move has no kind")
	}
	if err != nil {
		return NoMove, err
	}
	return m, nil
}

// MovesOf converts a list of moves of the protocol.
func MovesOf(moves []*pb.Move) ([]Move, error) {
	converted := make([]Move, len(moves))
	for i, move := range moves {
		var err error
		if converted[i], err = MoveOf(move); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// Proto returns the protocol's move, which a strategy's Choose may return.
func (m Move) Proto() *pb.Move {
	card, seat, position := m.Card().Proto(), int32(m.TargetSeat()), int32(m.Position())
	move := &pb.Move{}
	switch m.Kind() {
	case KindPlayCard:
		move.Kind = &pb.Move_PlayCard{PlayCard: &pb.PlayCard{Card: card, Side: m.Side()}}
	case KindSwapHands:
		move.Kind = &pb.Move_SwapHands{SwapHands: &pb.SwapHands{TargetSeat: seat}}
	case KindTakeBack:
		move.Kind = &pb.Move_TakeBack{TakeBack: &pb.TakeBack{Position: position}}
	case KindSwapCards:
		swap := &pb.SwapCards{Position: position, TargetSeat: seat, TargetPosition: int32(m.TargetPosition())}
		move.Kind = &pb.Move_SwapCards{SwapCards: swap}
	case KindBuryCard:
		move.Kind = &pb.Move_BuryCard{BuryCard: &pb.BuryCard{Card: card}}
	case KindGiveCard:
		move.Kind = &pb.Move_GiveCard{GiveCard: &pb.GiveCard{TargetSeat: seat, Card: card}}
	case KindReturnCard:
		move.Kind = &pb.Move_ReturnCard{ReturnCard: &pb.ReturnCard{Card: card}}
	case KindIntimidate:
		move.Kind = &pb.Move_Intimidate{Intimidate: &pb.Intimidate{Character: m.Character()}}
	case KindFaceThreat:
		move.Kind = &pb.Move_FaceThreat{FaceThreat: &pb.FaceThreat{Threat: m.Threat(), Position: position}}
	}
	return move
}

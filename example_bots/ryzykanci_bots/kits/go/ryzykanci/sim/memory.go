package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bot/ryzykanci/pb"
)

// A memory is the table as it follows from one seat's events.
type memory struct {
	table     State // All that lies open. Its hands and its deck stay empty.
	unseen    unseen
	collector int
	gift      Card      // The Collector's card, if it was seen, until one is returned.
	threat    pb.Threat // The one that is being faced.
}

func newMemory(cards Pile, limit int) memory {
	return memory{
		table:  State{Discards: cards},
		unseen: unseen{layouts: []layout{{weight: 1}}, limit: limit},
	}
}

func (m *memory) follow(event *pb.Event) error {
	if m.table.Round == 0 && event.GetRoundStarted().GetRound() != 1 {
		return errors.New("a game's events begin with the start of round 1")
	}
	// about follows an event if its seat is at the table.
	about := func(e interface{ GetSeat() int32 }, follow func(seat int) error) error {
		if err := m.checkSeat(e.GetSeat()); err != nil {
			return err
		}
		return follow(int(e.GetSeat()))
	}
	switch e := event.Kind.(type) {
	case *pb.Event_RoundStarted:
		return m.startRound(e.RoundStarted)
	case *pb.Event_Moved:
		return about(e.Moved, func(seat int) error { return m.move(seat, e.Moved.GetMove()) })
	case *pb.Event_CardDrawn:
		return about(e.CardDrawn, func(seat int) error { return m.draw(seat, e.CardDrawn.GetCard()) })
	case *pb.Event_HandReceived:
		return about(e.HandReceived, func(seat int) error { return m.show(seat, e.HandReceived.GetCards()) })
	case *pb.Event_Stuck:
		return about(e.Stuck, func(seat int) error { return m.discard(seat, e.Stuck.GetCards()) })
	case *pb.Event_ExpeditionEnded:
		return about(e.ExpeditionEnded, func(seat int) error { return m.retire(seat, e.ExpeditionEnded) })
	case *pb.Event_Forfeited:
		return about(e.Forfeited, func(seat int) error {
			m.table.Forfeited = m.table.Forfeited.With(seat)
			return nil
		})
	}
	return nil
}

func (m *memory) checkSeat(seat int32) error {
	if seat < 0 || int(seat) >= m.table.SeatCount {
		return fmt.Errorf("there is no seat %d", seat)
	}
	return nil
}

func (m *memory) startRound(e *pb.RoundStarted) error {
	table, seats := &m.table, len(e.GetHands())
	if table.Round == 0 {
		table.SeatCount = seats
	}
	threats, err := threatsOf(e.GetThreats()...)
	if err := cmp.Or(err, checkSeatCount(seats), m.checkSeat(e.GetFirstSeat())); err != nil {
		return err
	}
	if int(e.Round) != table.Round+1 || seats != table.SeatCount || table.Active != 0 {
		return errors.New("a round started out of turn")
	}
	table.openRound(threats)
	if e.Round == 1 || e.Reshuffled {
		m.unseen.shuffleUnder(&table.Discards)
		table.Discards = Pile{}
	}
	for dealt := range seats * len(e.Hands[0].GetCards()) {
		if err := m.unseen.draw((int(e.FirstSeat)+dealt)%seats, NoCard); err != nil {
			return err
		}
	}
	for seat, hand := range e.Hands {
		if err := m.show(seat, hand.GetCards()); err != nil {
			return err
		}
	}
	return nil
}

func (m *memory) draw(seat int, number pb.Card) error {
	card, err := CardOf(number)
	if err != nil && number != pb.Card_CARD_UNSPECIFIED {
		return err
	}
	return m.unseen.draw(seat, card)
}

func (m *memory) show(seat int, hand []pb.Card) error {
	if slices.Contains(hand, pb.Card_CARD_UNSPECIFIED) {
		return nil
	}
	cards, err := RowOf(hand...)
	if err != nil {
		return err
	}
	return m.unseen.show(seat, cards.Cards())
}

func (m *memory) discard(seat int, hand []pb.Card) error {
	cards, err := PileOf(hand...)
	if err != nil {
		return err
	}
	m.table.Discards.addAll(&cards)
	return m.unseen.remove(seat, slices.Collect(cards.All())...)
}

func (m *memory) retire(seat int, e *pb.ExpeditionEnded) error {
	lost, badLost := PileOf(e.GetLost()...)
	banked, badBanked := PileOf(e.GetBanked()...)
	if err := cmp.Or(badLost, badBanked); err != nil {
		return err
	}
	var held Pile
	for _, card := range m.table.Expeditions[seat].Cards() {
		held.Add(card)
	}
	ended := lost
	ended.addAll(&banked)
	if ended != held {
		return errors.New("an expedition ended with other cards than it held")
	}
	if !m.table.Threats.Has(m.threat) {
		return errors.New("an expedition ended without facing an open threat")
	}
	m.table.Discards.addAll(&lost)
	m.table.Treasures[seat].addAll(&banked)
	m.table.retire(seat, m.threat)
	m.unseen.change((*layout).tidy) // Merges those that differ only by the way in which a share came.
	return nil
}

func (m *memory) move(seat int, made *pb.Move) error {
	const hidden = pb.Card_CARD_UNSPECIFIED
	switch {
	case !m.table.Active.Has(seat):
		return fmt.Errorf("seat %d has left the round", seat)
	case made.GetBuryCard() != nil && made.GetBuryCard().Card == hidden:
		return m.unseen.bury(seat, NoCard)
	case made.GetGiveCard() != nil && made.GetGiveCard().Card == hidden:
		// The card moves with the answer, which cannot be the same one.
		m.collector = seat
		m.unseen.change(func(l *layout) { l.mix(seat) })
		return nil
	case made.GetReturnCard() != nil && made.GetReturnCard().Card == hidden:
		return m.unseen.trade(m.collector, seat)
	}
	move, err := MoveOf(made)
	if err != nil {
		return err
	}
	return m.seenMove(seat, move)
}

func (m *memory) seenMove(seat int, move Move) error {
	rows, card, target := &m.table.Expeditions, move.Card(), move.TargetSeat()
	isOpponent := m.table.Active.Without(seat).Has(target)
	isInRow := move.Position() < rows[seat].Len()
	switch kind := move.Kind(); {
	case kind == KindPlayCard:
		if err := m.unseen.remove(seat, card); err != nil {
			return err
		}
		rows[seat].Add(card, move.Side())
	case kind == KindSwapHands && isOpponent:
		m.unseen.change(func(l *layout) { l.hands[seat], l.hands[target] = l.hands[target], l.hands[seat] })
	case kind == KindTakeBack && isInRow:
		m.unseen.add(seat, rows[seat].remove(move.Position()))
	case kind == KindSwapCards && isOpponent && isInRow && move.TargetPosition() < rows[target].Len():
		rows[seat].swap(move.Position(), &rows[target], move.TargetPosition())
	case kind == KindBuryCard:
		return m.unseen.bury(seat, card)
	case kind == KindGiveCard && isOpponent:
		if err := m.unseen.remove(seat, card); err != nil {
			return err
		}
		m.unseen.add(target, card)
		m.collector, m.gift = seat, card
	case kind == KindReturnCard && m.gift != NoCard:
		if err := m.unseen.remove(seat, m.gift, card); err != nil { // If they are twins, it held both.
			return err
		}
		m.unseen.add(seat, m.gift)
		m.unseen.add(m.collector, card)
		m.gift = NoCard
	case kind == KindIntimidate:
		m.table.Intimidated = move.Character()
	case kind == KindFaceThreat && m.table.Threats.Has(move.Threat()):
		m.threat = move.Threat()
	default:
		return illegal(move)
	}
	return nil
}

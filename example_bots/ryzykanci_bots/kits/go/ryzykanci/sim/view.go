package sim

import (
	"errors"
	"fmt"
	"slices"

	"bot/ryzykanci/pb"
)

// View returns what a seat may see of the table. It panics if there is no such seat.
func (s *State) View(seat int) *pb.View {
	if seat < 0 || seat >= s.SeatCount {
		panic(fmt.Sprintf("there is no seat %d", seat))
	}
	view := &pb.View{
		Seat:             int32(seat),
		Round:            int32(s.Round),
		TurnSeat:         int32(s.TurnSeat),
		Hand:             s.Hands[seat].Proto(),
		Treasure:         s.Treasures[seat].Proto(),
		Threats:          slices.Collect(s.Threats.All()),
		DiscardedThreats: slices.Collect(s.DiscardedThreats.All()),
		Discards:         s.Discards.Proto(),
		DeckSize:         int32(s.Deck.Len()),
		Intimidated:      s.Intimidated,
	}
	for player := range s.SeatCount {
		view.Players = append(view.Players, &pb.Player{
			Expedition:   s.Expeditions[player].Proto(),
			HandSize:     int32(s.Hands[player].Len()),
			TreasureSize: int32(s.Treasures[player].Len()),
			Active:       s.Active.Has(player),
		})
	}
	return view
}

// ShuffleUnseen deals again all that a seat with no memory cannot see, the others' treasure too.
func (s *State) ShuffleUnseen(seat int, dice *Dice) {
	var unseen Pile
	s.Deck.deal(s.Deck.Len(), &unseen)
	piles := make([]*Pile, 0, 2*MaxSeats)
	for other := range s.SeatCount {
		if other != seat {
			piles = append(piles, &s.Hands[other], &s.Treasures[other])
		}
	}
	for _, pile := range piles {
		unseen.addAll(pile)
	}
	s.Deck.shuffleUnder(&unseen, dice)
	for _, pile := range piles {
		size := pile.Len()
		*pile = Pile{}
		s.Deck.deal(size, pile)
	}
}

// Resume makes a position wait for the choice that offers these moves.
func (s *State) Resume(moves []Move) error {
	if len(moves) == 0 {
		return errors.New("a decision has at least one move")
	}
	kind := moves[0].Kind()
	if err := s.check(kind); err != nil {
		return err
	}
	choices := make([]choice, 0, 16)
	switch kind {
	case KindTakeBack, KindSwapCards:
		choices = append(choices, choice{kind: kind, side: pb.Side_SIDE_LEFT})
		choices = append(choices, choice{kind: kind, side: pb.Side_SIDE_RIGHT})
	case KindReturnCard:
		for card := range s.Hands[s.Seat].Distinct().All() {
			choices = append(choices, choice{kind: kind, gift: card})
		}
	default:
		choices = append(choices, choice{kind: kind})
	}

	// Of the choices that offer all these moves, take the one that offers the fewest others.
	best, fewest, stray := s.choice, 0, moves[0]
	legal := make([]Move, 0, maxMoves)
	for _, s.choice = range choices {
		legal = s.AppendMoves(legal[:0])
		if i := slices.IndexFunc(moves, func(m Move) bool { return !slices.Contains(legal, m) }); i >= 0 {
			stray = moves[i]
		} else if fewest == 0 || len(legal) < fewest {
			best, fewest = s.choice, len(legal)
		}
	}
	s.choice = best
	if fewest == 0 {
		return illegal(stray)
	}
	return nil
}

// check makes sure that the game can be played on from here, with a move of this kind.
func (s *State) check(kind Kind) error {
	if err := checkSeatCount(s.SeatCount); err != nil {
		return err
	}
	switch {
	case s.Round < 1 || s.Round > Rounds:
		return fmt.Errorf("there is no round %d", s.Round)
	case s.Active>>s.SeatCount != 0:
		return errors.New("an active seat is not at the table")
	case !s.Active.Has(s.Seat) || !s.Active.Has(s.TurnSeat):
		return errors.New("the seat in turn is not in the round")
	case (s.Seat != s.TurnSeat) != (kind == KindReturnCard):
		return errors.New("a seat chooses in another's turn exactly when it answers a Collector")
	case (s.Threats|s.FacedThreats|s.DiscardedThreats)&^allThreats != 0:
		return errors.New("one of the threats does not exist")
	case s.Threats.Len() < s.Active.Len():
		return errors.New("there are fewer open threats than active players")
	case s.Intimidated < 0 || s.Intimidated > lastIntimidated:
		return fmt.Errorf("the character %v cannot be intimidated", s.Intimidated)
	}
	held, lying := 0, s.Deck.Len()+s.Discards.Len()
	for seat := range MaxSeats {
		held += s.Hands[seat].Len()
		lying += s.Expeditions[seat].Len() + s.Treasures[seat].Len()
	}
	if held+lying > DeckSize {
		return fmt.Errorf("a game has only %d cards, and here are %d", DeckSize, held+lying)
	}
	for seat := range MaxSeats {
		active := s.Active.Has(seat)
		if !active && s.Expeditions[seat].Len() > 0 {
			return fmt.Errorf("seat %d has an expedition, but is not in the round", seat)
		}
		// Whoever runs out of cards faces a threat at once, unless there were too few to deal any.
		if active && seat != s.TurnSeat && s.Hands[seat].Len() == 0 && held > 0 {
			return fmt.Errorf("seat %d is in the round, but has no cards in its hand", seat)
		}
	}
	return nil
}

// readView returns the part of a table that a view shows. The deck and the others' piles are empty.
func readView(view *pb.View) (State, error) {
	s := State{
		SeatCount:   len(view.GetPlayers()),
		Round:       int(view.GetRound()),
		Seat:        int(view.GetSeat()),
		TurnSeat:    int(view.GetTurnSeat()),
		Intimidated: view.GetIntimidated(),
	}
	if err := checkSeatCount(s.SeatCount); err != nil {
		return State{}, err
	}
	if s.Seat < 0 || s.Seat >= s.SeatCount {
		return State{}, fmt.Errorf("the view's seat, %d, is not at the table", s.Seat)
	}
	var errs [5 + MaxSeats]error
	s.Hands[s.Seat], errs[0] = PileOf(view.Hand...)
	s.Treasures[s.Seat], errs[1] = PileOf(view.Treasure...)
	s.Discards, errs[2] = PileOf(view.Discards...)
	s.Threats, errs[3] = threatsOf(view.Threats...)
	s.DiscardedThreats, errs[4] = threatsOf(view.DiscardedThreats...)
	for seat, player := range view.Players {
		s.Expeditions[seat], errs[5+seat] = RowOf(player.GetExpedition()...)
		if player.GetActive() {
			s.Active = s.Active.With(seat)
		}
	}
	return s, errors.Join(errs[:]...)
}

// shows reports whether the seat that chooses has this view, of which readView has made seen.
func (s *State) shows(view *pb.View, seen *State) bool {
	if s.SeatCount != seen.SeatCount {
		return false
	}
	for seat, player := range view.Players {
		if s.Hands[seat].Len() != int(player.GetHandSize()) ||
			s.Treasures[seat].Len() != int(player.GetTreasureSize()) {
			return false
		}
	}
	return s.Round == seen.Round && s.TurnSeat == seen.TurnSeat && s.Active == seen.Active &&
		s.Hands[s.Seat] == seen.Hands[s.Seat] && s.Treasures[s.Seat] == seen.Treasures[s.Seat] &&
		s.Expeditions == seen.Expeditions && s.Discards == seen.Discards &&
		s.Threats == seen.Threats && s.DiscardedThreats == seen.DiscardedThreats &&
		s.Intimidated == seen.Intimidated && s.Deck.Len() == int(view.DeckSize)
}

// fillIn deals what readView has left empty, from those of a game's cards that the view lacks.
func (s *State) fillIn(view *pb.View, cards Pile, dice *Dice) error {
	seen := s.Discards
	seen.addAll(&s.Hands[s.Seat])
	seen.addAll(&s.Treasures[s.Seat])
	open := slices.Collect(seen.All())
	for seat := range s.SeatCount {
		open = append(open, s.Expeditions[seat].Cards()...)
	}
	for _, card := range open {
		if !cards.Remove(card) {
			return fmt.Errorf("this view holds more of %v than the game has", card)
		}
	}

	var unseen Deck
	unseen.shuffleUnder(&cards, dice)
	fits := true
	deal := func(size int32, to *Pile) {
		if fits = fits && size >= 0 && int(size) <= unseen.Len(); fits {
			unseen.deal(int(size), to)
		}
	}
	for seat, player := range view.Players {
		if seat != s.Seat {
			deal(player.GetHandSize(), &s.Hands[seat])
			deal(player.GetTreasureSize(), &s.Treasures[seat])
		}
	}
	var deck Pile
	deal(view.DeckSize, &deck)
	if !fits {
		return errors.New("the game's cards cannot make hands, treasures and a deck of this view's sizes")
	}
	s.Deck.shuffleUnder(&deck, dice)

	closed := allThreats &^ s.Threats &^ s.DiscardedThreats
	s.FacedThreats = drawThreats(closed, min(s.SeatCount-s.Active.Len(), closed.Len()), dice)
	return nil
}

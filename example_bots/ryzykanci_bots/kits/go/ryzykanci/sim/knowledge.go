package sim

import (
	"errors"
	"fmt"

	"bot/ryzykanci/pb"
)

// layoutLimit is how many layouts are kept, unless the truth turns out not to be among them.
const layoutLimit = 256

// Knowledge is a perfect memory of one seat's events.
type Knowledge struct {
	cards   Pile
	events  []*pb.Event
	memory  memory
	refusal error // Once an event is refused, nothing can be known.
}

// NewKnowledge begins a game with these cards, which must be nine of each character.
func NewKnowledge(cards Pile) (*Knowledge, error) {
	if err := checkDeck(&cards); err != nil {
		return nil, err
	}
	return &Knowledge{cards: cards, memory: newMemory(cards, layoutLimit)}, nil
}

// Treasure returns all that a seat has banked.
func (k *Knowledge) Treasure(seat int) *Pile {
	treasure := k.memory.table.Treasures[seat]
	return &treasure
}

// Hand returns the cards that were seen to go into a hand and must have stayed, then NoCard for
// each of the rest.
func (k *Knowledge) Hand(seat int) []Card { return known(k.memory.unseen.layouts[0].hands[seat]) }

// Deck returns the deck, top first: NoCard, but for the cards that this seat buried.
func (k *Knowledge) Deck() []Card { return known(k.memory.unseen.layouts[0].deck) }

func known(slots []slot) []Card {
	cards := make([]Card, len(slots))
	for i, s := range slots {
		if !s.isShare() {
			cards[i] = Card(s)
		}
	}
	return cards
}

// Observe takes in the seat's next event, and keeps it. The first is the start of round 1.
// It fails if the event contradicts the earlier ones, and so does every later call.
func (k *Knowledge) Observe(event *pb.Event) error {
	if k.refusal != nil || event.GetKind() == nil {
		return k.refusal
	}
	k.events = append(k.events, event)
	err := k.memory.follow(event)
	for errors.Is(err, errNoLayout) && k.memory.unseen.dropped {
		// The truth may be among the layouts that were dropped as unlikely.
		k.memory, err = newMemory(k.cards, 4*k.memory.unseen.limit), nil
		for i := 0; i < len(k.events) && err == nil; i++ {
			err = k.memory.follow(k.events[i])
		}
	}
	if err != nil {
		k.refusal = fmt.Errorf("the event {%v} is impossible: %w", event, err)
	}
	return k.refusal
}

// Sample returns a whole game at this decision that agrees with the events, or if there are none,
// with the view alone. It fails if the view or the moves contradict them.
func (k *Knowledge) Sample(view *pb.View, moves []Move, dice *Dice) (State, error) {
	if k.refusal != nil {
		return State{}, k.refusal
	}
	state, err := readView(view)
	if err != nil {
		return State{}, err
	}
	if len(k.events) == 0 {
		err = state.fillIn(view, k.cards, dice)
	} else {
		seen := state
		state = k.memory.table
		k.memory.unseen.sample(&state, dice)
		state.Seat, state.TurnSeat = seen.Seat, seen.Seat
		if k.memory.gift != NoCard {
			state.TurnSeat = k.memory.collector
		}
		if !state.shows(view, &seen) {
			err = errors.New("this view is not the one that follows from the events so far")
		}
	}
	if err == nil {
		err = state.Resume(moves)
	}
	if err != nil {
		return State{}, err
	}
	return state, nil
}

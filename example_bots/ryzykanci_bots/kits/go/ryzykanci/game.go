// Package ryzykanci connects a strategy to the referee, and scores piles and threats.
package ryzykanci

import (
	"fmt"
	"math/rand/v2"
	"time"

	"bot/ryzykanci/pb"
	"bot/ryzykanci/sim"
)

// A Strategy plays one seat in one game. Embed the *Game to make OnEvent and OnEnd optional.
//
// All calls, for all games, come from one goroutine. A panic in one forfeits that game alone.
type Strategy interface {
	// Choose returns one of moves: two or more, all of one kind.
	Choose(view *pb.View, moves []*pb.Move) *pb.Move
	// OnEvent is called with each event in order, your own moves too, before the next Choose.
	// Do not change the event if you use Knowledge or Sample, which read it later.
	OnEvent(event *pb.Event)
	// OnEnd is called after the last event.
	OnEnd(result *pb.GameResult)
}

// A Game is what a strategy is given when its game starts.
type Game struct {
	Seat      int32      // Yours, from 0.
	SeatCount int32      // The number of players.
	Cards     []pb.Card  // All 63 cards in play.
	Rand      *rand.Rand // Seeded by the referee, so that a game can be repeated.

	deadline time.Time
	notes    []string

	unread    []*pb.Event // What knowledge has not been told. Most bots never ask for it.
	knowledge *sim.Knowledge
}

// NewGame makes a Game. In a unit test, its TimeLeft runs down from 100 ms.
func NewGame(start *pb.GameStart) *Game {
	return &Game{
		Seat:      start.GetSeat(),
		SeatCount: start.GetSeatCount(),
		Cards:     start.GetCards(),
		Rand:      rand.New(rand.NewPCG(uint64(start.GetRandomSeed()), 0)),
		deadline:  time.Now().Add(100 * time.Millisecond),
	}
}

// TimeLeft returns what is left of this decision's share of the clock, without the reserve.
func (g *Game) TimeLeft() time.Duration {
	return max(0, time.Until(g.deadline))
}

// Notef shows a line, formatted as by fmt.Printf, beside this move in the replay.
// No other bot sees it.
func (g *Game) Notef(format string, args ...any) {
	g.notes = append(g.notes, fmt.Sprintf(format, args...))
}

// Sample returns a whole game that agrees with all that you have seen, with the rest drawn at random.
// With no events, as in a unit test, it agrees with the view alone.
//
// It fails if the view or the moves contradict the events.
func (g *Game) Sample(view *pb.View, moves []*pb.Move) (sim.State, error) {
	knowledge, err := g.Knowledge()
	if err != nil {
		return sim.State{}, err
	}
	converted, err := sim.MovesOf(moves)
	if err != nil {
		return sim.State{}, err
	}
	dice := sim.NewDice(g.Rand.Uint64())
	return knowledge.Sample(view, converted, &dice)
}

// Knowledge returns what your seat can know, up to the latest event: call it again at each decision.
// A Game that was given no cards, as in a unit test, is taken to have the standard deck.
func (g *Game) Knowledge() (_ *sim.Knowledge, err error) {
	if g.knowledge == nil {
		cards := sim.StandardDeck()
		if len(g.Cards) > 0 {
			if cards, err = sim.PileOf(g.Cards...); err != nil {
				return nil, err
			}
		}
		if g.knowledge, err = sim.NewKnowledge(cards); err != nil {
			return nil, err
		}
	}
	for _, event := range g.unread {
		if err := g.knowledge.Observe(event); err != nil {
			return nil, err
		}
	}
	g.unread = g.unread[:0]
	return g.knowledge, nil
}

// Observe keeps an event for Knowledge and Sample. The runtime calls it, and so can a unit test.
func (g *Game) Observe(event *pb.Event) {
	g.unread = append(g.unread, event)
}

// OnEvent does nothing.
func (*Game) OnEvent(*pb.Event) {}

// OnEnd does nothing.
func (*Game) OnEnd(*pb.GameResult) {}

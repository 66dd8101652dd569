// Package ryzykanci connects a strategy to the referee, and scores piles and threats.
package ryzykanci

import (
	"fmt"
	"math/rand/v2"
	"time"

	"bot/ryzykanci/pb"
)

// A Strategy plays one seat in one game. Embed the *Game to make OnEvent and OnEnd optional.
//
// All calls, for all games, come from one goroutine. A panic in one forfeits that game alone.
type Strategy interface {
	// Choose returns one of moves: two or more, all of one kind.
	Choose(view *pb.View, moves []*pb.Move) *pb.Move
	// OnEvent is called with each event in order, your own moves too, before the next Choose.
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

// OnEvent does nothing.
func (*Game) OnEvent(*pb.Event) {}

// OnEnd does nothing.
func (*Game) OnEnd(*pb.GameResult) {}

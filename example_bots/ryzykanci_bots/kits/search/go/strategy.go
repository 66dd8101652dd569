// Your bot, a determinized Monte Carlo search: imagine the hidden cards, try each move there, play
// the round out, and keep the move that does best on average.
//
// Edit policy, which is how everyone is imagined to play, and promise, which values a treasure.
// It uses its clock, unless PLAYOUTS is set. bot.toml describes that and its other parameters.
package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

	"bot/ryzykanci"
	"bot/ryzykanci/pb"
	"bot/ryzykanci/sim"
)

// sparePercent is the part of the clock that is left unused.
const sparePercent = 20

var (
	mapPromise      = parameter("MAPS", "0.6")
	artifactPromise = parameter("ARTIFACTS", "1")
)

// parameter reads one of bot.toml's. A unit test gets the fallback.
func parameter(name, fallback string) float64 {
	return sim.Must(strconv.ParseFloat(cmp.Or(os.Getenv(name), fallback), 64))
}

func main() {
	ryzykanci.Run(NewStrategy)
}

// Strategy plays one game.
type Strategy struct {
	*ryzykanci.Game
	playouts int       // For each decision, or 0 to use the clock.
	state    sim.State // Every playout uses this one, so that none allocates.
}

// NewStrategy is called at the start of each game.
func NewStrategy(game *ryzykanci.Game) *Strategy {
	text := cmp.Or(os.Getenv("PLAYOUTS"), "0")
	playouts, err := strconv.Atoi(text)
	if err != nil || playouts < 0 {
		panic(fmt.Sprintf("PLAYOUTS must be a whole number, not %q", text))
	}
	return &Strategy{Game: game, playouts: playouts}
}

// Choose returns one of moves: two or more, all of one kind.
func (s *Strategy) Choose(view *pb.View, moves []*pb.Move) *pb.Move {
	spare := s.TimeLeft() / 100 * sparePercent
	candidates := sim.Must(sim.MovesOf(moves))
	totals := make([]float64, len(moves))
	worlds := 0
	for done := false; !done; {
		// Every move gets the same world and the same dice, so that luck cancels out.
		world, dice := sim.Must(s.Sample(view, moves)), sim.NewDice(s.Rand.Uint64())
		for i, move := range candidates {
			s.state = world
			totals[i] += leadAfter(move, &s.state, dice)
		}
		worlds++
		if s.playouts > 0 {
			done = worlds*len(moves) >= s.playouts
		} else {
			done = s.TimeLeft() <= spare
		}
	}
	best := slices.Index(totals, slices.Max(totals))
	s.Notef("%d worlds: a lead of %+.1f", worlds, totals[best]/float64(worlds))
	return moves[best]
}

// leadAfter plays the round out: how far is the mover then ahead of the others' mean?
func leadAfter(move sim.Move, state *sim.State, dice sim.Dice) float64 {
	me, round := state.Seat, state.Round
	if err := state.Apply(move, &dice); err != nil {
		panic(err)
	}
	state.PlayOut(round, &dice, policy)
	others := 0.0
	for seat := range state.SeatCount {
		if seat != me {
			others += promise(&state.Treasures[seat], round)
		}
	}
	return promise(&state.Treasures[me], round) - others/float64(state.SeatCount-1)
}

// policy is how much the seat in turn likes a move. Everyone makes the one that they like most.
func policy(state *sim.State, move sim.Move) float64 {
	row, treasure := &state.Expeditions[state.Seat], &state.Treasures[state.Seat]
	switch move.Kind() {
	case sim.KindPlayCard:
		return worth(move.Card(), treasure)
	case sim.KindSwapHands:
		return float64(state.Hands[move.TargetSeat()].Len())
	case sim.KindTakeBack:
		return -worth(row.Cards()[move.Position()], treasure)
	case sim.KindSwapCards:
		theirs := state.Expeditions[move.TargetSeat()].Cards()[move.TargetPosition()]
		return worth(theirs, treasure) - worth(row.Cards()[move.Position()], treasure)
	case sim.KindBuryCard, sim.KindGiveCard, sim.KindReturnCard:
		if !row.Has(move.Card().Character()) {
			return -worth(move.Card(), treasure)
		}
	case sim.KindIntimidate:
		if row.Has(move.Character()) {
			return 1
		}
	case sim.KindFaceThreat:
		lost := 0.0
		for position := range sim.Losses(move.Threat(), row.Cards(), move.Position()).All() {
			lost += worth(row.Cards()[position], treasure)
		}
		return -lost
	}
	return 0
}

// worth is about how many points a card adds to a treasure.
func worth(card sim.Card, treasure *sim.Pile) float64 {
	switch symbol := card.Symbol(); symbol {
	case pb.Symbol_SYMBOL_ONE_GEM, pb.Symbol_SYMBOL_TWO_GEMS, pb.Symbol_SYMBOL_THREE_GEMS:
		return float64(symbol) // 1, 2 or 3.
	case pb.Symbol_SYMBOL_MAP:
		return float64(2 + treasure.CountCharacter(card.Character()))
	default:
		return [...]float64{1.5, 2, 4}[treasure.CountSymbol(symbol)%3]
	}
}

// promise is a treasure's score after this round, and a guess at what its maps and odd artifacts
// will add.
func promise(treasure *sim.Pile, round int) float64 {
	later := mapPromise * float64(treasure.CountSymbol(pb.Symbol_SYMBOL_MAP))
	for _, symbol := range sim.Artifacts {
		later += artifactPromise * [...]float64{0, 0.5, 1.3}[treasure.CountSymbol(symbol)%3]
	}
	return float64(treasure.Score()) + float64(sim.Rounds-round)*later
}

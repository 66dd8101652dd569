package sim

import (
	"fmt"
	"slices"

	"bot/ryzykanci/pb"
)

// Score returns what the pile is worth at the end of the game.
func (p *Pile) Score() int {
	const setSize, setBonus = 3, 4
	score := p.GemPoints()
	for _, symbol := range Artifacts {
		n := p.CountSymbol(symbol)
		score += n + n/setSize*setBonus
	}
	for card := range (p.distinct & ofSymbol(pb.Symbol_SYMBOL_MAP)).All() {
		score += p.Count(card) * p.CountCharacter(card.Character())
	}
	return score
}

// GemPoints returns the part of the score that comes from gems.
func (p *Pile) GemPoints() int {
	return p.CountSymbol(pb.Symbol_SYMBOL_ONE_GEM) + 2*p.CountSymbol(pb.Symbol_SYMBOL_TWO_GEMS) +
		3*p.CountSymbol(pb.Symbol_SYMBOL_THREE_GEMS)
}

// Nobody is the winner when everyone is disqualified or has forfeited.
const Nobody = -1

// A Result is how a game ends. Its arrays are by seat, with 0 for a seat that the game lacks.
type Result struct {
	Winner       int           // A seat, or Nobody.
	Places       [MaxSeats]int // 1 + the number of seats placed ahead. Equal places are a draw.
	Scores       [MaxSeats]int
	Disqualified Seats
}

// A standing orders seats by its first number, then its second, and so on. Lower is better.
type standing [4]int

func (a standing) beats(b standing) bool { return slices.Compare(a[:], b[:]) < 0 }

// Rank scores the seats' treasures, and places them. It panics if there are more than MaxSeats.
func Rank(treasures []Pile, forfeited Seats) Result {
	if len(treasures) > MaxSeats {
		panic(fmt.Sprintf("a game has at most %d players, not %d", MaxSeats, len(treasures)))
	}
	const won, playedOn, disqualified, gaveUp = 0, 1, 2, 3
	result := Result{Winner: Nobody}
	var standings [MaxSeats]standing
	var left Seats
	for seat := range treasures {
		pile := &treasures[seat]
		result.Scores[seat] = pile.Score()
		standings[seat] = standing{gaveUp}
		if !forfeited.Has(seat) {
			standings[seat] = standing{playedOn, -result.Scores[seat], pile.Len(), pile.GemPoints()}
			left = left.With(seat)
		}
	}

	race := standings
	for left != 0 {
		level := leaders(&race, left)
		if level.Len() == 1 {
			result.Winner = level.lowest()
			standings[result.Winner] = standing{won}
			break
		}
		// Level leaders are out, and from now on the lowest score leads.
		left, result.Disqualified = left&^level, result.Disqualified|level
		for seat := range level.All() {
			standings[seat] = standing{disqualified}
		}
		for seat := range left.All() {
			race[seat][1] = result.Scores[seat]
		}
	}

	for seat := range treasures {
		result.Places[seat] = 1
		for other := range treasures {
			result.Places[seat] += count(standings[other].beats(standings[seat]))
		}
	}
	return result
}

// leaders returns those of these seats that no other of them beats.
func leaders(standings *[MaxSeats]standing, seats Seats) Seats {
	var level Seats
	var best standing
	for seat := range seats.All() {
		if level == 0 || standings[seat].beats(best) {
			level, best = SetOf(seat), standings[seat]
		} else if standings[seat] == best {
			level = level.With(seat)
		}
	}
	return level
}

package ryzykanci

import (
	"slices"

	"bot/ryzykanci/pb"
	"bot/ryzykanci/sim"
)

// CharacterOf returns a card's character, which is also its colour.
func CharacterOf(card pb.Card) pb.Character {
	return pb.Character(card / 10)
}

// SymbolOf returns a card's symbol.
func SymbolOf(card pb.Card) pb.Symbol {
	return pb.Symbol(card % 10)
}

// Score returns what a pile is worth at the end of the game.
func Score(pile []pb.Card) int {
	var cards sim.Pile
	for _, card := range pile {
		if c := simulated(card); c != sim.NoCard {
			cards.Add(c)
		}
	}
	return cards.Score()
}

// Without returns a copy of pile that lacks one card for each of cards.
func Without(pile, cards []pb.Card) []pb.Card {
	rest := slices.Clone(pile)
	for _, card := range cards {
		if i := slices.Index(rest, card); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}

// Outcomes returns every equally likely loss from a row, with its cards from left to right: each
// pair for a Sandstorm, and otherwise just one loss, which may be empty.
//
// Only a Rope bridge uses position, as the left one of its two cards. Outcomes panics if a row of
// two or more has no such pair.
func Outcomes(threat pb.Threat, row []pb.Card, position int32) [][]pb.Card {
	if threat == pb.Threat_THREAT_SANDSTORM && len(row) > 2 {
		var pairs [][]pb.Card
		for i, left := range row {
			for _, right := range row[i+1:] {
				pairs = append(pairs, []pb.Card{left, right})
			}
		}
		return pairs
	}
	cards := make([]sim.Card, 0, sim.DeckSize)
	for _, card := range row {
		cards = append(cards, simulated(card))
	}
	var lost []pb.Card
	for i := range sim.Losses(threat, cards, int(position)).All() {
		lost = append(lost, row[i])
	}
	return [][]pb.Card{lost}
}

// simulated returns the simulator's card, which for a hidden one is NoCard.
func simulated(card pb.Card) sim.Card {
	return sim.NewCard(CharacterOf(card), SymbolOf(card))
}

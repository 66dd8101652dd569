package ryzykanci

import (
	"fmt"
	"slices"

	"bot/ryzykanci/pb"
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
	const setSize, setBonus = 3, 4
	var byCharacter [pb.Character_CHARACTER_HUNTER + 1]int
	var bySymbol [pb.Symbol_SYMBOL_MAP + 1]int
	for _, card := range pile {
		byCharacter[CharacterOf(card)]++
		bySymbol[SymbolOf(card)]++
	}
	score := 0
	for _, card := range pile {
		if symbol := SymbolOf(card); symbol <= pb.Symbol_SYMBOL_THREE_GEMS {
			score += int(symbol)
		} else if symbol == pb.Symbol_SYMBOL_MAP {
			score += byCharacter[CharacterOf(card)]
		}
	}
	for _, artifacts := range bySymbol[pb.Symbol_SYMBOL_ANKH:pb.Symbol_SYMBOL_MAP] {
		score += artifacts + artifacts/setSize*setBonus
	}
	return score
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
	switch {
	case len(row) < 2:
		// Safe from the three threats that take a pair.
	case threat == pb.Threat_THREAT_TRAP:
		return [][]pb.Card{{row[0], row[len(row)-1]}}
	case threat == pb.Threat_THREAT_ROPE_BRIDGE:
		if position < 0 || int(position) >= len(row)-1 {
			panic(fmt.Sprintf("this row has no two neighbours at position %d", position))
		}
		return [][]pb.Card{{row[position], row[position+1]}}
	case threat == pb.Threat_THREAT_SANDSTORM:
		var pairs [][]pb.Card
		for i, left := range row {
			for _, right := range row[i+1:] {
				pairs = append(pairs, []pb.Card{left, right})
			}
		}
		return pairs
	}
	symbols, characters := symbolsTaken[threat], charactersTaken[threat]
	var lost []pb.Card
	for _, card := range row {
		if slices.Contains(symbols, SymbolOf(card)) || slices.Contains(characters, CharacterOf(card)) {
			lost = append(lost, card)
		}
	}
	return [][]pb.Card{lost}
}

var symbolsTaken = map[pb.Threat][]pb.Symbol{
	pb.Threat_THREAT_SWAMP:             {pb.Symbol_SYMBOL_CHALICE, pb.Symbol_SYMBOL_STATUETTE},
	pb.Threat_THREAT_SPIDER_NEST:       {pb.Symbol_SYMBOL_RING, pb.Symbol_SYMBOL_STATUETTE},
	pb.Threat_THREAT_COLLAPSING_TEMPLE: {pb.Symbol_SYMBOL_CHALICE, pb.Symbol_SYMBOL_ANKH},
	pb.Threat_THREAT_VOLCANO:           {pb.Symbol_SYMBOL_RING, pb.Symbol_SYMBOL_ANKH},
	pb.Threat_THREAT_JAGUAR:            {pb.Symbol_SYMBOL_MAP},
	pb.Threat_THREAT_CRASH_LANDING:     {pb.Symbol_SYMBOL_ONE_GEM, pb.Symbol_SYMBOL_TWO_GEMS},
	pb.Threat_THREAT_NATIVE:            {pb.Symbol_SYMBOL_ONE_GEM, pb.Symbol_SYMBOL_THREE_GEMS},
}

var charactersTaken = map[pb.Threat][]pb.Character{
	pb.Threat_THREAT_AVALANCHE: {
		pb.Character_CHARACTER_ADVENTURER,
		pb.Character_CHARACTER_COLLECTOR,
		pb.Character_CHARACTER_HUNTER,
	},
	pb.Threat_THREAT_STORM: {
		pb.Character_CHARACTER_GUIDE,
		pb.Character_CHARACTER_AERONAUT,
		pb.Character_CHARACTER_PROFESSOR,
	},
}

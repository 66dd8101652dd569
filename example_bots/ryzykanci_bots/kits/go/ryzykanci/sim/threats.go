package sim

import (
	"fmt"

	"bot/ryzykanci/pb"
)

const allThreats Threats = 1<<(pb.Threat_THREAT_STORM+1) - 1<<pb.Threat_THREAT_TRAP

// prey holds the cards that each threat takes wherever they lie.
var prey = [...]Set[Card]{
	pb.Threat_THREAT_SWAMP:             ofSymbol(pb.Symbol_SYMBOL_CHALICE) | ofSymbol(pb.Symbol_SYMBOL_STATUETTE),
	pb.Threat_THREAT_SPIDER_NEST:       ofSymbol(pb.Symbol_SYMBOL_RING) | ofSymbol(pb.Symbol_SYMBOL_STATUETTE),
	pb.Threat_THREAT_COLLAPSING_TEMPLE: ofSymbol(pb.Symbol_SYMBOL_CHALICE) | ofSymbol(pb.Symbol_SYMBOL_ANKH),
	pb.Threat_THREAT_VOLCANO:           ofSymbol(pb.Symbol_SYMBOL_RING) | ofSymbol(pb.Symbol_SYMBOL_ANKH),
	pb.Threat_THREAT_JAGUAR:            ofSymbol(pb.Symbol_SYMBOL_MAP),
	pb.Threat_THREAT_CRASH_LANDING:     ofSymbol(pb.Symbol_SYMBOL_ONE_GEM) | ofSymbol(pb.Symbol_SYMBOL_TWO_GEMS),
	pb.Threat_THREAT_NATIVE:            ofSymbol(pb.Symbol_SYMBOL_ONE_GEM) | ofSymbol(pb.Symbol_SYMBOL_THREE_GEMS),
	pb.Threat_THREAT_AVALANCHE: ofCharacter(pb.Character_CHARACTER_ADVENTURER) |
		ofCharacter(pb.Character_CHARACTER_COLLECTOR) | ofCharacter(pb.Character_CHARACTER_HUNTER),
	pb.Threat_THREAT_STORM: ofCharacter(pb.Character_CHARACTER_GUIDE) |
		ofCharacter(pb.Character_CHARACTER_AERONAUT) | ofCharacter(pb.Character_CHARACTER_PROFESSOR),
}

// Losses returns the positions of the cards that a threat takes from a row.
//
// Only a Rope bridge uses position, as the left one of its two cards. A Sandstorm's two are drawn
// at random, so the first two stand in for them here.
func Losses(threat pb.Threat, row []Card, position int) Set[int] {
	var lost Set[int]
	switch {
	case !allThreats.Has(threat):
	case prey[threat] != 0:
		for i, card := range row {
			lost |= Set[int](count(prey[threat].Has(card))) << i
		}
	case len(row) < 2:
		// Safe from the three threats that take a pair.
	case threat == pb.Threat_THREAT_TRAP:
		lost = lost.With(0).With(len(row) - 1)
	case threat == pb.Threat_THREAT_ROPE_BRIDGE:
		if position < 0 || position >= len(row)-1 {
			panic(fmt.Sprintf("this row has no two neighbours at position %d", position))
		}
		lost = lost.With(position).With(position + 1)
	case threat == pb.Threat_THREAT_SANDSTORM:
		lost = lost.With(0).With(1)
	}
	return lost
}

func threatsOf(threats ...pb.Threat) (Threats, error) {
	for _, threat := range threats {
		if !allThreats.Has(threat) {
			return 0, fmt.Errorf("%d is not the number of a threat", threat)
		}
	}
	return SetOf(threats...), nil
}

// drawThreats returns n of these threats, at random.
func drawThreats(from Threats, n int, dice *Dice) Threats {
	threats := make([]pb.Threat, 0, len(prey))
	for threat := range from.All() {
		threats = append(threats, threat)
	}
	shuffle(dice, threats, n)
	return SetOf(threats[:n]...)
}

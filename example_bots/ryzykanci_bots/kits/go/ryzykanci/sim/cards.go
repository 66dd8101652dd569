package sim

import (
	"errors"
	"fmt"

	"bot/ryzykanci/pb"
)

// DeckSize is the number of cards in a game: nine of each of the seven characters.
const DeckSize = 63

// A Card is a character with a symbol. Every card is below 64, so it can index a table of your own.
type Card uint8

// NoCard stands for a card that was not seen.
const NoCard Card = 0

// Artifacts are the symbols that score in sets of three.
var Artifacts = [...]pb.Symbol{
	pb.Symbol_SYMBOL_ANKH, pb.Symbol_SYMBOL_CHALICE, pb.Symbol_SYMBOL_RING, pb.Symbol_SYMBOL_STATUETTE,
}

// NewCard returns the card with this character and symbol, or NoCard if either does not exist.
func NewCard(character pb.Character, symbol pb.Symbol) Card {
	if character < pb.Character_CHARACTER_REPORTER || character > pb.Character_CHARACTER_HUNTER ||
		symbol < pb.Symbol_SYMBOL_ONE_GEM || symbol > pb.Symbol_SYMBOL_MAP {
		return NoCard
	}
	return Card(8*character) + Card(symbol-1)
}

// CardOf converts a card of the protocol.
func CardOf(card pb.Card) (Card, error) {
	if c := NewCard(pb.Character(card/10), pb.Symbol(card%10)); c != NoCard {
		return c, nil
	}
	return NoCard, fmt.Errorf("%d is not the number of a card", card)
}

// Proto returns the protocol's card.
func (c Card) Proto() pb.Card {
	if c == NoCard {
		return pb.Card_CARD_UNSPECIFIED
	}
	return pb.Card(10*c.Character()) + pb.Card(c.Symbol())
}

// Character returns the card's character, which is also its colour.
func (c Card) Character() pb.Character { return pb.Character(c / 8) }

// Symbol returns the card's symbol.
func (c Card) Symbol() pb.Symbol { return pb.Symbol(c%8 + 1) }

func (c Card) String() string { return c.Proto().String() }

// StandardDeck returns every symbol once, and a second map, for each character.
func StandardDeck() Pile {
	var deck Pile
	for character := pb.Character_CHARACTER_REPORTER; character <= pb.Character_CHARACTER_HUNTER; character++ {
		for card := range ofCharacter(character).All() {
			deck.Add(card)
		}
		deck.Add(NewCard(character, pb.Symbol_SYMBOL_MAP))
	}
	return deck
}

func checkDeck(cards *Pile) error {
	for character := pb.Character_CHARACTER_REPORTER; character <= pb.Character_CHARACTER_HUNTER; character++ {
		if cards.CountCharacter(character) != 9 || cards.Len() != DeckSize {
			return errors.New("a deck has 9 cards of each character")
		}
	}
	return nil
}

// A set of cards has a byte for each character, and in it a bit for each symbol.

func ofCharacter(character pb.Character) Set[Card] { return 0xFF << (8 * character & 63) }

func ofSymbol(symbol pb.Symbol) Set[Card] { return 0x0101010101010100 << (symbol - 1) }

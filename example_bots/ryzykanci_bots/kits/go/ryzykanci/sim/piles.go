package sim

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"bot/ryzykanci/pb"
)

// A Pile is cards in no order: a hand, a treasure or the discards. The zero value is empty.
type Pile struct {
	distinct Set[Card]
	counts   [64]uint8
	size     int
}

// PileOf converts cards of the protocol.
func PileOf(cards ...pb.Card) (Pile, error) {
	var pile Pile
	row, err := RowOf(cards...)
	for _, card := range row.Cards() {
		pile.Add(card)
	}
	return pile, err
}

// Proto returns the protocol's cards, sorted.
func (p *Pile) Proto() []pb.Card { return protoCards(slices.Collect(p.All())) }

// Len returns the number of cards.
func (p *Pile) Len() int { return p.size }

// Distinct returns each different card once.
func (p *Pile) Distinct() Set[Card] { return p.distinct }

// Count returns how many of the cards are this one.
func (p *Pile) Count(card Card) int { return int(p.counts[card]) }

// CountCharacter returns how many of the cards have this character.
func (p *Pile) CountCharacter(character pb.Character) int {
	// The product's top byte is the sum of the character's eight counts.
	return int(binary.LittleEndian.Uint64(p.counts[8*character:]) * 0x0101010101010101 >> 56)
}

// CountSymbol returns how many of the cards have this symbol.
func (p *Pile) CountSymbol(symbol pb.Symbol) int {
	c := p.counts[7+symbol:]
	return int(c[48] + c[40] + c[32] + c[24] + c[16] + c[8] + c[0])
}

// Add puts a card in.
func (p *Pile) Add(card Card) {
	p.counts[card]++
	p.distinct |= 1 << card
	p.size++
}

// Remove takes a card out, and reports whether it was there.
func (p *Pile) Remove(card Card) bool {
	if p.counts[card] == 0 {
		return false
	}
	p.counts[card]--
	p.distinct ^= Set[Card](count(p.counts[card] == 0)) << card
	p.size--
	return true
}

// All yields the cards, sorted, with their twins.
func (p *Pile) All() iter.Seq[Card] {
	return func(yield func(Card) bool) {
		for rest := p.distinct; rest != 0; rest &= rest - 1 {
			card := rest.lowest()
			for range p.counts[card] {
				if !yield(card) {
					return
				}
			}
		}
	}
}

func (p Pile) String() string { return fmt.Sprint(p.Proto()) }

func (p *Pile) addAll(other *Pile) {
	for card := range other.distinct.All() {
		p.counts[card] += other.counts[card]
	}
	p.distinct |= other.distinct
	p.size += other.size
}

// A Row is an expedition, from left to right. The zero value is empty.
type Row struct {
	blocked Set[Card] // Every card of the characters that it holds.
	cards   [DeckSize + 1]Card
	size    int
}

// RowOf converts cards of the protocol.
func RowOf(cards ...pb.Card) (Row, error) {
	if len(cards) > DeckSize {
		return Row{}, fmt.Errorf("a game has only %d cards, and here are %d", DeckSize, len(cards))
	}
	var row Row
	for i, number := range cards {
		card, err := CardOf(number)
		if err != nil {
			return Row{}, err
		}
		row.cards[i] = card
	}
	row.size = len(cards)
	row.recount()
	return row, nil
}

// Proto returns the protocol's cards.
func (r *Row) Proto() []pb.Card { return protoCards(r.Cards()) }

// Len returns the number of cards.
func (r *Row) Len() int { return r.size }

// Cards returns the row's own cards, not a copy. Do not change them.
func (r *Row) Cards() []Card { return r.cards[:r.size:r.size] }

// Has reports whether one of the cards has this character.
func (r *Row) Has(character pb.Character) bool { return r.blocked&ofCharacter(character) != 0 }

// Add puts a card at one end.
func (r *Row) Add(card Card, side pb.Side) {
	shift := count(side == pb.Side_SIDE_LEFT)
	copy(r.cards[shift:], r.cards[:DeckSize])
	r.cards[r.size*(1-shift)] = card
	r.size++
	r.blocked |= ofCharacter(card.Character())
}

func (r Row) String() string { return fmt.Sprint(r.Proto()) }

func (r *Row) remove(position int) Card {
	card := r.cards[position]
	copy(r.cards[position:], r.cards[position+1:])
	r.size--
	r.recount()
	return card
}

func (r *Row) swap(position int, other *Row, otherPosition int) {
	r.cards[position], other.cards[otherPosition] = other.cards[otherPosition], r.cards[position]
	r.recount()
	other.recount()
}

func (r *Row) recount() {
	var blocked Set[Card]
	for _, card := range r.Cards() {
		blocked |= ofCharacter(card.Character())
	}
	r.blocked = blocked
}

// A Deck is drawn from the top, and added to at the bottom. The zero value is empty.
type Deck struct {
	cards [DeckSize]Card
	size  int
}

// Len returns the number of cards.
func (d *Deck) Len() int { return d.size }

// Cards returns the deck's own cards, top first, not a copy.
func (d *Deck) Cards() []Card { return d.cards[:d.size:d.size] }

// PutUnder adds a card at the bottom.
func (d *Deck) PutUnder(card Card) {
	d.cards[d.size] = card
	d.size++
}

func (d Deck) String() string { return fmt.Sprint(protoCards(d.Cards())) }

// drop takes so many cards off the top.
func (d *Deck) drop(n int) {
	clear(d.cards[copy(d.cards[:], d.cards[n:]):])
	d.size -= n
}

// deal moves so many cards from the top to a pile.
func (d *Deck) deal(n int, to *Pile) {
	for _, card := range d.cards[:n] {
		to.Add(card)
	}
	d.drop(n)
}

func (d *Deck) shuffleUnder(pile *Pile, dice *Dice) {
	top := d.size
	for card := range pile.All() {
		d.PutUnder(card)
	}
	shuffle(dice, d.Cards()[top:], pile.Len()-1)
}

func protoCards(cards []Card) []pb.Card {
	converted := make([]pb.Card, len(cards))
	for i, card := range cards {
		converted[i] = card.Proto()
	}
	return converted
}

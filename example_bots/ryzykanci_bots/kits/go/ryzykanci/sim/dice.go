package sim

import "math/bits"

// Dice decide shuffles, the open threats and a Sandstorm's loss. A copy has the same luck ahead.
type Dice struct {
	state  uint64
	loaded []int
}

// NewDice returns a quick generator, wyrand.
func NewDice(seed uint64) Dice { return Dice{state: seed} }

// LoadedDice returns dice for a test, which give these numbers first, each modulo its bound.
func LoadedDice(numbers ...int) Dice { return Dice{loaded: numbers} }

// Below returns one of the numbers from 0 to bound - 1, each as likely.
func (d *Dice) Below(bound int) int {
	if len(d.loaded) > 0 {
		n := d.loaded[0]
		d.loaded = d.loaded[1:]
		return n % bound
	}
	d.state += 0xA0761D6478BD642F
	high, low := bits.Mul64(d.state, d.state^0xE7037ED1A0B428DB)
	return int((high ^ low) >> 32 * uint64(bound) >> 32)
}

// shuffle draws the first n things from them all, as Fisher and Yates do.
func shuffle[T any](dice *Dice, things []T, n int) {
	for i := range n {
		j := i + dice.Below(len(things)-i)
		things[i], things[j] = things[j], things[i]
	}
}

// pick returns a random member of a set that is not empty.
func pick[T member](dice *Dice, s Set[T]) T { return s.nth(dice.Below(s.Len())) }

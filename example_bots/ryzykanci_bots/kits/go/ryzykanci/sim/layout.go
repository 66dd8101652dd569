package sim

import (
	"encoding/binary"
	"slices"
)

// Whenever cards are mixed out of sight (by a shuffle, or when a hidden card leaves a hand), they
// go into a bag, and each is replaced by a share: one of that bag's things, we do not know which.
// Bags may hold shares of earlier bags. A card that shows itself is traced back through them and
// taken out. If it can have come by several ways, each way is a layout of its own, weighted by how
// likely it is.

// A slot holds one card: a Card, or from firstShare on, a share of a bag.
type slot uint16

const firstShare slot = 64

func shareOf(bag int) slot { return firstShare + slot(bag) }

func (s slot) isShare() bool { return s >= firstShare }

func (s slot) bag() int { return int(s - firstShare) }

// A layout is one way in which the hidden cards can lie. Hands and bags are sorted.
//
// Layouts share their slices, so a change makes a new slice and never writes to an old one.
type layout struct {
	hands  [MaxSeats][]slot
	deck   []slot // Top first.
	bags   [][]slot
	weight float64
}

func appended[T any](things []T, more ...T) []T { return append(slices.Clip(things), more...) }

func removed(slots []slot, i int) []slot { return appended(slots[:i], slots[i+1:]...) }

// onlyShares reports whether these sorted things are all shares of one bag.
func onlyShares(slots []slot) bool {
	return len(slots) > 0 && slots[0].isShare() && slots[0] == slots[len(slots)-1]
}

func (l *layout) add(seat int, s slot) {
	i, _ := slices.BinarySearch(l.hands[seat], s)
	l.hands[seat] = slices.Insert(slices.Clip(l.hands[seat]), i, s)
}

// bag puts these things into a new bag, and returns as many shares of it.
func (l *layout) bag(things []slot) []slot {
	l.bags = appended(l.bags, things)
	return slices.Repeat([]slot{shareOf(len(l.bags) - 1)}, len(things))
}

// mix makes the things in a hand all alike, so that the first can stand for any.
func (l *layout) mix(seat int) {
	if onlyShares(l.hands[seat]) {
		l.bag(nil) // So that all layouts number their bags alike.
	} else {
		l.hands[seat] = l.bag(l.hands[seat])
	}
}

// takeAny takes an unknown card out of a hand, whose other cards become unknown too.
func (l *layout) takeAny(seat int) slot {
	l.mix(seat)
	first := l.hands[seat][0]
	l.hands[seat] = l.hands[seat][1:]
	return first
}

// tidy empties each bag that holds only shares of one other bag. Its shares become those.
func (l *layout) tidy() {
	same := make([]slot, len(l.bags))
	renamed := func(slots []slot) []slot {
		slots = slices.Clone(slots)
		for i, s := range slots {
			if s.isShare() {
				slots[i] = same[s.bag()]
			}
		}
		return slots
	}
	bags := make([][]slot, len(l.bags))
	for number, old := range l.bags {
		bag := renamed(old)
		slices.Sort(bag)
		if onlyShares(bag) {
			same[number] = bag[0]
		} else {
			same[number], bags[number] = shareOf(number), bag
		}
	}
	l.bags, l.deck = bags, renamed(l.deck)
	for seat, hand := range l.hands {
		l.hands[seat] = renamed(hand)
		slices.Sort(l.hands[seat])
	}
}

// waysOut calls found for each way in which one of these sorted slots can be this card: with the
// slot's index, and a layout that has the card taken out of its bags and the way's weight.
func (l *layout) waysOut(card Card, slots []slot, found func(index int, way layout)) {
	part := func(first int) float64 {
		end, _ := slices.BinarySearch(slots, slots[first]+1)
		return float64(end-first) / float64(len(slots))
	}
	if i := slices.Index(slots, slot(card)); i >= 0 {
		// If it was really its twin, the same cards are left.
		way := *l
		way.weight *= part(i)
		found(i, way)
		return
	}
	for i, s := range slots {
		if s.isShare() && (i == 0 || s != slots[i-1]) {
			l.waysOut(card, l.bags[s.bag()], func(inner int, way layout) {
				way.bags = slices.Clone(way.bags)
				way.bags[s.bag()] = removed(way.bags[s.bag()], inner)
				way.weight *= part(i)
				found(i, way)
			})
		}
	}
}

// appendKey appends bytes that are the same for two layouts if their cards lie alike.
func (l *layout) appendKey(key []byte) []byte {
	for _, group := range [...][][]slot{l.hands[:], {l.deck}, l.bags} {
		for _, slots := range group {
			key = append(key, byte(len(slots)))
			for _, s := range slots {
				key = binary.LittleEndian.AppendUint16(key, uint16(s))
			}
		}
	}
	return key
}

// deal fills a state's empty hands and deck, with a card drawn for each share.
func (l *layout) deal(state *State, dice *Dice) {
	// The bags lie end to end in cards, and left says what remains of each.
	type span struct{ start, size int }
	cards, left := make([]Card, 0, 256), make([]span, 0, 64)
	take := func(s slot) Card {
		if !s.isShare() {
			return Card(s)
		}
		bag := &left[s.bag()]
		i := bag.start + dice.Below(bag.size)
		bag.size--
		card := cards[i]
		cards[i] = cards[bag.start+bag.size]
		return card
	}
	for _, bag := range l.bags {
		left = append(left, span{len(cards), len(bag)})
		for _, s := range bag {
			card := take(s)
			cards = append(cards, card)
		}
	}
	for seat, hand := range l.hands {
		for _, s := range hand {
			state.Hands[seat].Add(take(s))
		}
	}
	for _, s := range l.deck {
		state.Deck.PutUnder(take(s))
	}
}

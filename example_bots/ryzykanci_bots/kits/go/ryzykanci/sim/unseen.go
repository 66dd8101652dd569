package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

var errNoLayout = errors.New("turned up where it cannot have been")

// unseen is where the cards of the hands and the deck can be, for somebody who has not seen them
// all. The cards outside the bags are the same in all its layouts.
type unseen struct {
	layouts []layout // The likeliest. Their weights add up to 1.
	limit   int      // How many are kept.
	dropped bool     // Whether the limit has cost any.
}

// sample fills a state's empty hands and deck.
func (u *unseen) sample(state *State, dice *Dice) {
	const steps = 1 << 30
	lot, i := float64(dice.Below(steps))/steps, 0
	for ; i < len(u.layouts)-1 && lot >= u.layouts[i].weight; i++ {
		lot -= u.layouts[i].weight
	}
	u.layouts[i].deal(state, dice)
}

func (u *unseen) shuffleUnder(cards *Pile) {
	var things []slot
	for card := range cards.All() {
		things = append(things, slot(card))
	}
	u.change(func(l *layout) { l.deck = appended(l.deck, l.bag(things)...) })
}

// draw moves the top card into a hand. It is NoCard if it was not seen.
func (u *unseen) draw(seat int, card Card) error {
	if len(u.layouts[0].deck) == 0 {
		return errors.New("a card came from an empty deck")
	}
	if card == NoCard {
		u.change(func(l *layout) {
			l.add(seat, l.deck[0])
			l.deck = l.deck[1:]
		})
		return nil
	}
	return u.reveal(card, func(l *layout) []slot { return l.deck[:1] }, func(l *layout, _ int) {
		l.add(seat, slot(card))
		l.deck = l.deck[1:]
	})
}

func (u *unseen) add(seat int, card Card) {
	u.change(func(l *layout) { l.add(seat, slot(card)) })
}

// remove takes these cards out of a hand, face up.
func (u *unseen) remove(seat int, cards ...Card) error {
	for _, card := range cards {
		err := u.reveal(card, func(l *layout) []slot { return l.hands[seat] }, func(l *layout, i int) {
			l.hands[seat] = removed(l.hands[seat], i)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// show tells of cards that are in a hand, and stay there.
func (u *unseen) show(seat int, cards []Card) error {
	if err := u.remove(seat, cards...); err != nil {
		return err
	}
	for _, card := range cards {
		u.add(seat, card)
	}
	return nil
}

// bury moves a card from a hand to under the deck. It is NoCard if it was not seen.
func (u *unseen) bury(seat int, card Card) error {
	if card != NoCard {
		if err := u.remove(seat, card); err != nil {
			return err
		}
		u.change(func(l *layout) { l.deck = appended(l.deck, slot(card)) })
		return nil
	}
	if err := u.checkHand(seat); err != nil {
		return err
	}
	u.change(func(l *layout) { l.deck = appended(l.deck, l.takeAny(seat)) })
	return nil
}

// trade has each seat give the other a hidden card that it held before.
func (u *unseen) trade(one, other int) error {
	if one == other {
		return errors.New("a seat traded with itself")
	}
	if err := cmp.Or(u.checkHand(one), u.checkHand(other)); err != nil {
		return err
	}
	u.change(func(l *layout) {
		given, returned := l.takeAny(one), l.takeAny(other)
		l.add(other, given)
		l.add(one, returned)
	})
	return nil
}

func (u *unseen) checkHand(seat int) error {
	if len(u.layouts[0].hands[seat]) == 0 {
		return errors.New("a card came from an empty hand")
	}
	return nil
}

// change does the same to every layout.
func (u *unseen) change(do func(*layout)) {
	for i := range u.layouts {
		do(&u.layouts[i])
	}
	u.merge()
}

// reveal replaces each layout with the ways for this card to be among some of its slots, and has
// take remove the slot that it was in.
func (u *unseen) reveal(card Card, among func(*layout) []slot, take func(l *layout, index int)) error {
	var ways []layout
	for i := range u.layouts {
		old := &u.layouts[i]
		old.waysOut(card, among(old), func(index int, way layout) {
			ways = append(ways, way)
			take(&ways[len(ways)-1], index)
		})
	}
	if len(ways) == 0 {
		return fmt.Errorf("%v %w", card, errNoLayout)
	}
	u.layouts = ways
	u.merge()
	return nil
}

// merge joins equal layouts, in the order of their first appearance, and applies the limit.
func (u *unseen) merge() {
	if len(u.layouts) == 1 {
		u.layouts[0].weight = 1
		return
	}
	var key []byte
	kept, places := u.layouts[:0], make(map[string]int, len(u.layouts))
	for _, l := range u.layouts {
		key = l.appendKey(key[:0])
		if place, known := places[string(key)]; known {
			kept[place].weight += l.weight
		} else {
			places[string(key)] = len(kept)
			kept = append(kept, l)
		}
	}
	if len(kept) > u.limit {
		slices.SortStableFunc(kept, func(a, b layout) int { return cmp.Compare(b.weight, a.weight) })
		kept, u.dropped = kept[:u.limit], true
	}
	total := 0.0
	for i := range kept {
		total += kept[i].weight
	}
	for i := range kept {
		kept[i].weight /= total
	}
	u.layouts = kept
}

package sim

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"bot/ryzykanci/pb"
)

// A member is what a Set can hold: a number from 0 to 63.
type member interface{ ~int | ~int32 | ~uint8 }

// A Set has a bit for each member, so | is a union and &^ a difference. The zero value is empty.
type Set[T member] uint64

type (
	// Seats is a set of seats.
	Seats = Set[int]
	// Threats is a set of threats.
	Threats = Set[pb.Threat]
)

// SetOf returns the set of these members.
func SetOf[T member](members ...T) Set[T] {
	var s Set[T]
	for _, m := range members {
		s = s.With(m)
	}
	return s
}

// Len returns the number of members.
func (s Set[T]) Len() int { return bits.OnesCount64(uint64(s)) }

// Has reports whether m is a member.
func (s Set[T]) Has(m T) bool { return s>>uint(m)&1 != 0 }

// With returns the set with m added.
func (s Set[T]) With(m T) Set[T] { return s | 1<<uint(m) }

// Without returns the set with m taken out.
func (s Set[T]) Without(m T) Set[T] { return s &^ (1 << uint(m)) }

// All yields the members, from the lowest.
func (s Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for rest := uint64(s); rest != 0; rest &= rest - 1 {
			if !yield(T(bits.TrailingZeros64(rest))) {
				return
			}
		}
	}
}

func (s Set[T]) String() string { return fmt.Sprint(slices.Collect(s.All())) }

func (s Set[T]) lowest() T { return T(bits.TrailingZeros64(uint64(s))) }

// after returns the next member above m, or failing that the lowest.
func (s Set[T]) after(m T) T {
	steps := bits.TrailingZeros64(bits.RotateLeft64(uint64(s), -int(m)-1))
	return (m + 1 + T(steps)) & 63
}

// nth returns the member that has n members below it.
func (s Set[T]) nth(n int) T {
	// A loop of a random length costs more in mispredicted branches than five fixed steps.
	s &= s - Set[T](count(n > 0))
	s &= s - Set[T](count(n > 1))
	s &= s - Set[T](count(n > 2))
	s &= s - Set[T](count(n > 3))
	s &= s - Set[T](count(n > 4))
	for ; n > 5; n-- {
		s &= s - 1
	}
	return T(bits.TrailingZeros64(uint64(s)))
}

// count is 1 for true and 0 for false. It compiles to no branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

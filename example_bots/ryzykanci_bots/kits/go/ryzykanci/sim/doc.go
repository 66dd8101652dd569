// Package sim is the whole game, for bots that search, and what one seat can know of it.
//
// A [State] is a flat value: assign it to copy it. Playing it out allocates nothing.
//
// Characters, symbols, sides and threats are those of package pb. Cards and moves are small values
// of this package: [CardOf] and [MoveOf] make them from pb's, and their Proto methods go back.
package sim

// Must returns value, or panics with err, which in a strategy forfeits that game alone.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

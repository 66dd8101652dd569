package sim

import "testing"

func TestAPlayoutAllocatesNothing(t *testing.T) {
	dice := NewDice(1)
	start := Must(NewState(5, StandardDeck(), &dice))
	var state State
	allocations := testing.AllocsPerRun(100, func() {
		state = start
		if err := state.Apply(state.RandomMove(&dice), &dice); err != nil {
			t.Fatal(err)
		}
		state.PlayOut(1, &dice, func(_ *State, move Move) float64 { return float64(move.Card()) })
		state.PlayOutRandomly(Rounds, &dice)
		state.Result()
	})
	if allocations != 0 || !state.IsOver() {
		t.Errorf("made %v allocations, and reached round %d", allocations, state.Round)
	}
}

func TestShuffleUnseenKeepsTheView(t *testing.T) {
	dice := NewDice(1)
	state := Must(NewState(4, StandardDeck(), &dice))
	state.PlayOutRandomly(1, &dice)
	shuffled := state
	shuffled.ShuffleUnseen(0, &dice)
	if shuffled == state || shuffled.View(0).String() != state.View(0).String() {
		t.Errorf("ShuffleUnseen() made %v of %v", shuffled, state)
	}
}

func BenchmarkPlayOutRandomly(b *testing.B) {
	dice := NewDice(1)
	start := Must(NewState(4, StandardDeck(), &dice))
	for b.Loop() {
		state := start
		state.PlayOutRandomly(1, &dice)
	}
}

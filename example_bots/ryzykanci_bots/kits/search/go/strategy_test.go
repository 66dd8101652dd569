package main

import (
	"testing"

	"bot/ryzykanci"
	"bot/ryzykanci/pb"
	"bot/ryzykanci/sim"
)

func TestLeavesAnOpponentTheThreatThatHurts(t *testing.T) {
	t.Setenv("PLAYOUTS", "200")
	dice := sim.NewDice(1)
	state := sim.Must(sim.NewState(2, sim.StandardDeck(), &dice))
	state.Hands[0] = sim.Pile{}
	state.Hands[1] = sim.Must(sim.PileOf(pb.Card_CARD_HUNTER_THREE_GEMS))
	state.Expeditions[1] = sim.Must(sim.RowOf(pb.Card_CARD_GUIDE_THREE_GEMS))
	state.Threats = sim.SetOf(pb.Threat_THREAT_JAGUAR, pb.Threat_THREAT_NATIVE)
	jaguar := sim.FaceThreat(pb.Threat_THREAT_JAGUAR, 0).Proto()
	native := sim.FaceThreat(pb.Threat_THREAT_NATIVE, 0).Proto()
	strategy := NewStrategy(ryzykanci.NewGame(&pb.GameStart{Seat: 0, SeatCount: 2}))

	if got := strategy.Choose(state.View(0), []*pb.Move{native, jaguar}); got != jaguar {
		t.Errorf("Choose() = %v, want %v", got, jaguar)
	}
}

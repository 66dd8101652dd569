package main

import (
	"testing"

	"bot/ryzykanci"
	"bot/ryzykanci/pb"
)

func face(threat pb.Threat) *pb.Move {
	return &pb.Move{Kind: &pb.Move_FaceThreat{FaceThreat: &pb.FaceThreat{Threat: threat}}}
}

func TestFacesTheThreatThatSparesItsGems(t *testing.T) {
	row := []pb.Card{pb.Card_CARD_GUIDE_THREE_GEMS, pb.Card_CARD_REPORTER_RING}
	view := &pb.View{Seat: 0, Players: []*pb.Player{{Expedition: row, Active: true}, {}}}
	volcano, native := face(pb.Threat_THREAT_VOLCANO), face(pb.Threat_THREAT_NATIVE)
	strategy := NewStrategy(ryzykanci.NewGame(&pb.GameStart{Seat: 0, SeatCount: 2}))

	if got := strategy.Choose(view, []*pb.Move{volcano, native}); got != volcano {
		t.Errorf("Choose() = %v, want %v", got, volcano)
	}
}

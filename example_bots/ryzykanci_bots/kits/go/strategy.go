// Your bot. Edit Choose.
//
// A move is a PlayCard, SwapHands, TakeBack, SwapCards, BuryCard, GiveCard, ReturnCard,
// Intimidate or FaceThreat: move.GetPlayCard() and the like give nil for any other kind.
// Helpers in package ryzykanci: CharacterOf(card), SymbolOf(card), Score(pile),
// Outcomes(threat, row, position) and Without(pile, cards). s.TimeLeft() is the time left for
// this move. To hear the result, add a method OnEnd(result *pb.GameResult). To look ahead, see
// "The simulator" in README.md.
package main

import (
	"slices"

	"bot/ryzykanci"
	"bot/ryzykanci/pb"
)

func main() {
	ryzykanci.Run(NewStrategy)
}

// Strategy plays one game. Many are under way at once, so keep what you remember here.
type Strategy struct {
	*ryzykanci.Game
	lost int // How many of our cards the threats have taken.
}

// NewStrategy is called at the start of each game.
func NewStrategy(game *ryzykanci.Game) *Strategy {
	return &Strategy{Game: game}
}

// OnEvent hears of everything that happens, our own moves too.
func (s *Strategy) OnEvent(event *pb.Event) {
	if ended := event.GetExpeditionEnded(); ended != nil && ended.Seat == s.Seat {
		s.lost += len(ended.Lost)
	}
}

// Choose returns one of moves: two or more, all of one kind.
func (s *Strategy) Choose(view *pb.View, moves []*pb.Move) *pb.Move {
	var best []*pb.Move
	var bestValue float64
	for _, move := range moves {
		switch v := value(view, move); {
		case best == nil || v > bestValue:
			best, bestValue = []*pb.Move{move}, v
		case v == bestValue:
			best = append(best, move)
		}
	}
	if bestValue > 0 {
		s.Notef("hoping for %.1f points; cards lost so far: %d", bestValue, s.lost)
	}
	return best[s.Rand.IntN(len(best))]
}

// value is our score if the round ended after this move. Characters' effects are left to chance.
func value(view *pb.View, move *pb.Move) float64 {
	row := view.Players[view.Seat].Expedition
	if face := move.GetFaceThreat(); face != nil {
		return scoreAfter(view, row, face.Threat, face.Position)
	}
	if play := move.GetPlayCard(); play != nil {
		if play.Side == pb.Side_SIDE_LEFT {
			row = slices.Concat([]pb.Card{play.Card}, row)
		} else {
			row = slices.Concat(row, []pb.Card{play.Card})
		}
		best := 0.0
		for _, threat := range view.Threats {
			best = max(best, scoreAfter(view, row, threat, 0))
		}
		return best
	}
	return 0
}

// scoreAfter is our mean score after facing a threat with this row.
func scoreAfter(view *pb.View, row []pb.Card, threat pb.Threat, position int32) float64 {
	pile := slices.Concat(view.Treasure, row)
	outcomes := ryzykanci.Outcomes(threat, row, position)
	total := 0
	for _, lost := range outcomes {
		total += ryzykanci.Score(ryzykanci.Without(pile, lost))
	}
	return float64(total) / float64(len(outcomes))
}

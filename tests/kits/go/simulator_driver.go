// Drives the kit's simulator. tests/support/simulators.py describes the commands.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"bot/ryzykanci"
	"bot/ryzykanci/pb"
	"bot/ryzykanci/sim"
)

type driver struct {
	state sim.State
	game  *ryzykanci.Game
	dice  sim.Dice
}

func main() {
	d := driver{dice: sim.NewDice(1)}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		said, err := d.answer(strings.Split(lines.Text(), ";"))
		if err != nil {
			said = "error " + strings.ReplaceAll(err.Error(), "\n", " ")
		}
		fmt.Fprintln(out, said)
	}
}

func (d *driver) answer(parts []string) (string, error) {
	number := func(part int) int { return numbers[int](parts[part])[0] }
	draws := func(part int) *sim.Dice {
		dice := sim.LoadedDice(numbers[int](parts[part])...)
		return &dice
	}
	switch parts[0] {
	case "new":
		cards, err := sim.PileOf(numbers[pb.Card](parts[2])...)
		if err != nil {
			return "", err
		}
		if d.state, err = sim.NewState(number(1), cards, draws(3)); err != nil {
			return "", err
		}
	case "apply":
		move, err := sim.MoveOf(decoded(parts[1], &pb.Move{}))
		if err != nil {
			return "", err
		}
		if err := d.state.Apply(move, draws(2)); err != nil {
			return "", err
		}
	case "show":
	case "view":
		return encoded(d.state.View(number(1))), nil
	case "result":
		return ranked(d.state.Result(), d.state.SeatCount), nil
	case "rank":
		var piles []sim.Pile
		for _, text := range parts[2:] {
			piles = append(piles, sim.Must(sim.PileOf(numbers[pb.Card](text)...)))
		}
		return ranked(sim.Rank(piles, sim.SetOf(numbers[int](parts[1])...)), len(piles)), nil
	case "random":
		moves := make([]sim.Move, number(1))
		for i := range moves {
			moves[i] = d.state.RandomMove(&d.dice)
		}
		return encodedMoves(moves), nil
	case "play_out":
		state := d.state
		state.PlayOutRandomly(number(1), &d.dice)
		return shown(&state), nil
	case "play_last":
		state, asked := d.state, 0.0
		state.PlayOut(number(1), draws(2), func(*sim.State, sim.Move) float64 {
			asked++
			return asked
		})
		return shown(&state), nil
	case "decide":
		return d.decide(number(1), decoded(parts[2], &pb.Decision{}))
	default:
		log.Fatalf("unknown command %q", parts[0])
	}
	return shown(&d.state), nil
}

func (d *driver) decide(count int, decision *pb.Decision) (string, error) {
	if decision.Start != nil {
		d.game = ryzykanci.NewGame(decision.Start)
	}
	for _, event := range decision.Events {
		d.game.Observe(event)
	}
	knowledge, err := d.game.Knowledge()
	if err != nil {
		return "", err
	}
	known := []string{cards(knowledge.Deck())}
	for seat := range int(d.game.SeatCount) {
		known = append(known, cards(knowledge.Hand(seat)), joined(knowledge.Treasure(seat).Proto()))
	}
	parts := []string{strings.Join(known, ";")}
	for range count {
		world, err := d.game.Sample(decision.View, decision.LegalMoves)
		if err != nil {
			return "", err
		}
		parts = append(parts, shown(&world))
	}
	return strings.Join(parts, "|"), nil
}

func shown(s *sim.State) string {
	parts := []string{
		joined([]int{s.Round, s.Seat, s.TurnSeat, int(s.Intimidated)}),
		members(s.Active),
		members(s.Forfeited),
		members(s.Threats),
		members(s.FacedThreats),
		members(s.DiscardedThreats),
		cards(s.Deck.Cards()),
		joined(s.Discards.Proto()),
	}
	for seat := range s.SeatCount {
		hand, row, treasure := s.Hands[seat].Proto(), s.Expeditions[seat].Proto(), s.Treasures[seat].Proto()
		parts = append(parts, joined(hand), joined(row), joined(treasure))
	}
	return strings.Join(append(parts, encodedMoves(s.LegalMoves())), ";")
}

func ranked(result sim.Result, seatCount int) string {
	winner := ""
	if result.Winner != sim.Nobody {
		winner = strconv.Itoa(result.Winner)
	}
	places, scores := joined(result.Places[:seatCount]), joined(result.Scores[:seatCount])
	return strings.Join([]string{winner, places, scores, members(result.Disqualified)}, ";")
}

type integer interface{ ~int | ~int32 }

func numbers[T integer](text string) (all []T) {
	for _, word := range strings.Fields(text) {
		all = append(all, T(sim.Must(strconv.Atoi(word))))
	}
	return all
}

func words[T any](things []T, word func(T) string) string {
	all := make([]string, len(things))
	for i, thing := range things {
		all[i] = word(thing)
	}
	return strings.Join(all, " ")
}

func joined[T integer](all []T) string {
	return words(all, func(n T) string { return strconv.Itoa(int(n)) })
}

func members[T integer](set sim.Set[T]) string { return joined(slices.Collect(set.All())) }

func cards(all []sim.Card) string {
	return words(all, func(card sim.Card) string { return strconv.Itoa(int(card.Proto())) })
}

func encodedMoves(moves []sim.Move) string {
	return words(moves, func(move sim.Move) string { return encoded(move.Proto()) })
}

func encoded(message proto.Message) string {
	return hex.EncodeToString(sim.Must(proto.Marshal(message)))
}

func decoded[M proto.Message](text string, message M) M {
	if err := proto.Unmarshal(sim.Must(hex.DecodeString(text)), message); err != nil {
		log.Fatal(err)
	}
	return message
}

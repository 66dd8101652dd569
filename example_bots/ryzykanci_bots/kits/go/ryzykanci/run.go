package ryzykanci

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"bot/ryzykanci/pb"
)

// MaxGames is how many games may be under way at once. Lower it before Run if each takes much memory.
var MaxGames int32 = 512

const byHand = `This is a bot for Ryzykanci. The referee starts it, so run this in its folder:

    ryzykanci play . greedy

To start it yourself, say in a debugger, run ` + "`ryzykanci play attach greedy`" + ` and set the two
variables that it prints.`

// Run plays until the referee has no more games, and calls newStrategy at the start of each.
// It exits the program if there is no referee, or if the referee is lost.
func Run[S Strategy](newStrategy func(*Game) S) {
	address, token := os.Getenv("RYZYKANCI_ADDRESS"), os.Getenv("RYZYKANCI_TOKEN")
	if address == "" || token == "" {
		fmt.Fprintln(os.Stderr, byHand)
		os.Exit(2)
	}
	s := &session{
		newStrategy: func(game *Game) Strategy { return newStrategy(game) },
		players:     map[int32]player{},
	}
	if err := s.play(address, token); err != nil {
		fmt.Fprintf(os.Stderr, "Lost the referee at %s: %s\n", address, status.Convert(err).Message())
		os.Exit(1)
	}
}

// A session holds the games under way on one stream.
type session struct {
	newStrategy func(*Game) Strategy
	players     map[int32]player // By game ID.
}

type player struct {
	game     *Game
	strategy Strategy
}

func (s *session) play(address, token string) error {
	conn, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(),
		grpc.WithDisableServiceConfig(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return err
	}
	defer conn.Close()
	stream, err := pb.NewRefereeServiceClient(conn).Play(context.Background())
	if err != nil {
		return err
	}
	hello := &pb.Hello{Token: token, MaxGames: MaxGames}
	reply := &pb.BotMessage{Kind: &pb.BotMessage_Hello{Hello: hello}}
	for {
		// Send's EOF only says that the stream has ended. Recv tells how.
		if err := stream.Send(reply); err != nil && err != io.EOF {
			return err
		}
		message, err := stream.Recv()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		reply = &pb.BotMessage{Kind: &pb.BotMessage_Answers{Answers: s.answer(message)}}
	}
}

func (s *session) answer(message *pb.RefereeMessage) *pb.Answers {
	share := time.Duration(message.TimePerDecisionMs) * time.Millisecond
	for _, over := range message.Finished {
		if err := s.finish(over, time.Now().Add(share)); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	reply := &pb.Answers{}
	for _, decision := range message.Decisions {
		started := time.Now()
		answer, err := s.decide(decision, started.Add(share))
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			delete(s.players, decision.GameId)
			answer = &pb.Answer{Kind: &pb.Answer_Error{Error: sendable(err.Error())}}
		}
		answer.GameId = decision.GameId
		answer.Microseconds = uint32(time.Since(started).Microseconds())
		reply.Answers = append(reply.Answers, answer)
	}
	return reply
}

func (s *session) decide(decision *pb.Decision, deadline time.Time) (_ *pb.Answer, err error) {
	defer catch(&err)
	p, known := s.players[decision.GameId]
	if !known {
		p.game = NewGame(decision.Start)
		p.game.deadline = deadline
		p.strategy = s.newStrategy(p.game)
		s.players[decision.GameId] = p
	}
	p.catchUp(decision.Events, deadline)

	// The strategy may sort or filter its copy of the list.
	legal := decision.LegalMoves
	move := p.strategy.Choose(decision.View, slices.Clone(legal))
	index := slices.Index(legal, move)
	if index < 0 {
		index = slices.IndexFunc(legal, func(m *pb.Move) bool { return proto.Equal(m, move) })
	}
	if index < 0 {
		return nil, fmt.Errorf("Choose returned {%v}, and must return one of %v", move, legal)
	}
	note := sendable(strings.Join(p.game.notes, "\n"))
	p.game.notes = nil
	return &pb.Answer{Kind: &pb.Answer_MoveIndex{MoveIndex: int32(index)}, Note: note}, nil
}

func (s *session) finish(over *pb.GameOver, deadline time.Time) (err error) {
	defer catch(&err)
	if p, known := s.players[over.GameId]; known {
		delete(s.players, over.GameId)
		p.catchUp(over.Events, deadline)
		p.strategy.OnEnd(over.Result)
	}
	return nil
}

// catchUp starts the player's clock, and tells it the events whose kinds this kit knows.
func (p player) catchUp(events []*pb.Event, deadline time.Time) {
	p.game.deadline = deadline
	for _, event := range events {
		if event.Kind != nil {
			p.game.Observe(event)
			p.strategy.OnEvent(event)
		}
	}
}

// catch, when deferred, turns a panic into an error, and prints its stack.
func catch(err *error) {
	if cause := recover(); cause != nil {
		debug.PrintStack()
		*err = fmt.Errorf("panic: %v", cause)
	}
}

// sendable cuts text where the referee would, and makes it valid UTF-8, as protobuf demands.
func sendable(text string) string {
	return fmt.Sprintf("%.1000s", strings.ToValidUTF8(text, "\uFFFD"))
}

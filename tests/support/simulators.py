"""Holds a kit's simulator to the Python rules, through tests/kits/LANGUAGE/simulator_driver.*.

A driver answers each line with one line. A line is parts joined by `;`, and a part is words joined
by spaces. Enums are the protocol's numbers, and MOVE, VIEW and DECISION are its messages in hex.
What the simulator refuses is answered with `error` and its message.

    new;SEATS;CARDS;DRAWS       starts the driver's game, and answers with its STATE
    apply;MOVE;DRAWS            converts the move, applies it, and answers with the STATE
    show                        the STATE
    view;SEAT                   the VIEW
    result                      WINNER (or nothing);PLACES;SCORES;DISQUALIFIED SEATS
    rank;FORFEITED;PILE;PILE…   the same, for these treasures
    random;COUNT                so many random MOVEs, none of them applied
    play_out;ROUND              the STATE of a copy, after random moves to that round's end
    play_last;ROUND;DRAWS       the same, with a policy that likes the last legal move most
    decide;COUNT;DECISION       KNOWN|STATE|STATE…, with so many samples, as a bot would take them.
                                A decision with a `start` begins a new game.

`shown` and `known` below define STATE and KNOWN. DRAWS are the answers that the simulator's chance
gives, in order, when it is asked for a number below a bound: see `Draws`.
"""

import json
from collections import Counter, defaultdict
from functools import cache
from math import sqrt
from random import Random
from statistics import mean

import pytest
from google.protobuf.json_format import ParseDict

from helpers import ROOT
from ryzykanci import Card, Character, Fault, Knowledge, State, Symbol, score
from ryzykanci.decoding import decode_event, decode_move, decode_view
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.chance import Deal
from ryzykanci.rules.replay import Replay
from ryzykanci.rules.scoring import game_result
from ryzykanci.v1 import game_pb2, referee_pb2
from ryzykanci_referee.match.wire.encoding import ViewEncoder, encode_event, encode_move

SIZES = [200, pytest.param(2000, marks=pytest.mark.long)]
"""The short and the long form of a check that takes a number of games or of samples."""
SHARE = 100


def vectors(name):
    return json.loads((ROOT / "proto/vectors" / f"{name}.json").read_text())


def line(*parts):
    return ";".join(p if isinstance(p, str) else " ".join(map(str, map(int, p))) for p in parts)


def numbers(text):
    return [list(map(int, part.split())) for part in text.split(";")]


@cache
def hex_move(move):
    return game_pb2.Move.FromString(encode_move(move)).SerializeToString().hex()


@cache
def canonical(moves):
    """A library may write out the zeros that another leaves out."""
    parsed = (game_pb2.Move.FromString(bytes.fromhex(word)) for word in moves.split())
    return " ".join(move.SerializeToString().hex() for move in parsed)


def shown(state):
    by_seat = zip(state.hands, state.expeditions, state.treasures, strict=True)
    return line(
        [state.round, state.seat, state.turn_seat, state.intimidated or 0],
        state.active,
        sorted(state.forfeited),
        state.threats,
        sorted(state.faced_threats),
        state.discarded_threats,
        state.deck,
        state.discards,
        *(cards for piles in by_seat for cards in piles),
        " ".join(map(hex_move, state.legal_moves)),
    )


def known(knowledge):
    by_seat = zip(knowledge.hands, knowledge.treasures, strict=True)
    return line(knowledge.deck, *(cards for piles in by_seat for cards in piles))


def ranked(result):
    seats = result.seats
    return line(
        [] if result.winner is None else [result.winner],
        [seat.place for seat in seats],
        [seat.score for seat in seats],
        [number for number, seat in enumerate(seats) if seat.disqualified],
    )


def tidied(said):
    table, _, moves = said.rpartition(";")
    return said if said.startswith("error") else f"{table};{canonical(moves)}"


class Draws:
    """Another chance's outcomes, as the numbers that make a simulator give the same.

    A shuffle of n sorted cards swaps place i with place i + below(n - i), for i up to n - 2.
    Threats are drawn likewise, with one draw for each that is opened, before any shuffle. If a
    Sandstorm meets three cards or more, it takes the one at below(n), and then the one at
    below(n - 1) of the rest.
    """

    def __init__(self, chance):
        self._chance, self._draws = chance, []

    def take(self):
        draws, self._draws = self._draws, []
        return draws

    def _note_swaps(self, things, wanted):
        things = list(things)
        for place, thing in enumerate(wanted):
            found = things.index(thing, place)
            things[place], things[found] = thing, things[place]
            self._draws.append(found - place)

    def shuffle(self, state, cards):
        order = self._chance.shuffle(state, cards)
        self._note_swaps(cards, order[:-1])
        return order

    def draw_threats(self, state, threats, count):
        opened = self._chance.draw_threats(state, threats, count)
        self._note_swaps(threats, opened)
        return opened

    def sandstorm(self, state, expedition):
        lost, row = self._chance.sandstorm(state, expedition), list(expedition)
        for card in lost:
            self._draws.append(row.index(card))
            row.remove(card)
        return lost


class Swapped(Deal):
    """The same deal, except that seat 1's first card and the deck's last card change places."""

    def shuffle(self, state, cards):
        order = super().shuffle(state, cards)
        return [order[0], order[-1], *order[2:-1], order[1]]


def custom_deck(random):
    """From all alike to nearly all different."""
    symbols = random.sample(list(Symbol), random.randint(1, 8))
    return tuple(sorted(Card.of(c, random.choice(symbols)) for c in Character for _ in range(9)))


def fresh_deck(seed):
    return custom_deck(Random(seed)) if seed % 5 == 4 else STANDARD_DECK


def begin(seat_count, chance, cards=STANDARD_DECK):
    state = State(seat_count, Draws(chance), cards)
    return state, line("new", [seat_count], cards, state.chance.take())


def applied(state, move):
    state.apply(move)
    return line("apply", hex_move(move), state.chance.take())


def agree(drive, cases):
    """`cases` are commands, each with the answer that it must get."""
    answers = drive([command for command, _ in cases])
    for index, ((command, expected), said) in enumerate(zip(cases, answers, strict=True)):
        if said != expected and command.startswith("view"):
            said = game_pb2.View.FromString(bytes.fromhex(said)).SerializeToString().hex()
        elif said != expected and not command.startswith(("rank", "result")):
            said = tidied(said)
        assert said == expected, f"{command} after {cases[index - 1][1]}"


# The rules


def vector_games():
    """Each game's seat count, chance and moves."""
    for vector in vectors("games"):
        steps, seat_count = vector["steps"], vector["seat_count"]
        events = [decode_event(ParseDict(e, game_pb2.Event())) for s in steps for e in s["events"]]
        chance = Replay(("",) * seat_count, tuple(events), None, ()).opening().chance
        moves = [step["legal_moves"][step["move_index"]] for step in steps[:-1]]
        yield seat_count, chance, [decode_move(ParseDict(m, game_pb2.Move())) for m in moves]


def check_vectors(drive):
    """`make lint` holds the vectors to the Python rules, which here give the text of each step."""
    cases = []
    for seat_count, chance, moves in vector_games():
        state, command = begin(seat_count, chance)
        cases.append((command, shown(state)))
        for move in moves:
            view = game_pb2.View.FromString(ViewEncoder(state).encode(state.seat))
            cases.append((f"view;{state.seat}", view.SerializeToString().hex()))
            cases.append((applied(state, move), shown(state)))
        cases.append(("result", ranked(state.result())))
    tables = [(vector["treasures"], vector["forfeited"]) for vector in vectors("results")]
    tables += [([vector["cards"], []], []) for vector in vectors("scores")]
    random, few = Random(0), [11, 12, 13, 14, 18]
    for _ in range(2000):  # Ties are common between such small piles.
        seats = range(random.randint(2, 5))
        piles = [random.choices(few, k=random.randint(0, 2)) for _ in seats]
        tables.append((piles, [seat for seat in seats if random.random() < 0.15]))
    for piles, forfeited in tables:
        result = game_result([list(map(Card, pile)) for pile in piles], forfeited)
        cases.append((line("rank", forfeited, *piles), ranked(result)))
    agree(drive, cases)


@cache
def _fresh_games(count):
    cases = []
    for seed in range(count):
        (state, command), random = begin(2 + seed % 4, Deal(seed), fresh_deck(seed)), Random(seed)
        cases.append((command, shown(state)))
        while not state.is_over:
            cases.append((applied(state, random.choice(state.legal_moves)), shown(state)))
        cases.append(("result", ranked(state.result())))
    return cases


def check_fresh_games(drive, count):
    agree(drive, _fresh_games(count))


def check_playouts(drive):
    cases = []
    for seed in range(40):
        state, command = begin(2 + seed % 4, Deal(seed))
        copy, last_round = state.copy(), 1 + seed % 3
        while copy.round <= last_round and not copy.is_over:
            copy.apply(copy.legal_moves[-1])
        played = line("play_last", [last_round], copy.chance.take())
        cases += [(command, shown(state)), (played, shown(copy)), ("show", shown(state))]
    agree(drive, cases)

    commands, legal = [], {}
    for seed in range(4):
        (state, command), random = begin(2 + seed, Deal(seed), fresh_deck(seed + 1)), Random(seed)
        commands.append(command)
        while not state.is_over:
            legal[len(commands)] = set(map(hex_move, state.legal_moves))
            commands.append(f"random;{60 * len(state.legal_moves)}")
            commands.append(applied(state, random.choice(state.legal_moves)))
    answers, squares, freedom = drive(commands), 0, 0
    for index, moves in legal.items():
        counts = Counter(map(canonical, answers[index].split()))
        assert set(counts) == moves
        squares += sum((count - 60) ** 2 / 60 for count in counts.values())
        freedom += len(moves) - 1
    assert abs(squares - freedom) < 5 * sqrt(2 * freedom), "the random moves are not uniform"

    commands = [begin(4, Deal(seed))[1] for seed in range(500)]
    answers = drive([c for new in commands for c in (new, "play_out;1", "play_out;3")])
    scores = []
    for first, last in zip(answers[1::3], answers[2::3], strict=True):
        assert first.startswith("2 ") and last.startswith("3 ") and last.endswith(";")
        for said in first, last:
            table = numbers(said.rpartition(";")[0])
            assert sorted(card for pile in table[6:] for card in pile) == list(STANDARD_DECK)
        scores += [score(map(Card, pile)) for pile in table[10::3]]
    assert abs(mean(scores) - 14.5) < 0.5  # The rules' figure for random play.


def check_illegal_moves(drive):
    move, wrong = game_pb2.Move, [game_pb2.Move()]
    for n in (-1, 0, 1, 2, 3, 4, 5, 7, 8, 13, 19, 32, 33, 64, 79, 256, 257, 267, 2**31 - 1):
        wrong += [
            move(play_card={"card": n, "side": 2}),
            move(play_card={"card": 18, "side": n}),
            move(swap_hands={"target_seat": n}),
            move(take_back={"position": n}),
            move(swap_cards={"position": n, "target_seat": 1}),
            move(swap_cards={"position": 1, "target_seat": n}),
            move(swap_cards={"target_seat": 2, "target_position": n}),
            move(bury_card={"card": n}),
            move(give_card={"target_seat": n, "card": 18}),
            move(return_card={"card": n}),
            move(intimidate={"character": n}),
            move(face_threat={"threat": n}),
            move(face_threat={"threat": 3, "position": n}),
        ]
    wrong = [message.SerializeToString().hex() for message in wrong]
    (state, command), random, seen = begin(3, Deal(1)), Random(1), set()
    commands, expected = [command], [shown(state)]
    while True:
        legal = set(map(hex_move, state.legal_moves))
        refused = sorted({*wrong, *seen} - legal)
        commands += [*(f"apply;{move};" for move in refused), "show"]
        expected += [*["error"] * len(refused), shown(state)]
        seen |= legal
        if state.is_over:
            break
        commands.append(applied(state, random.choice(state.legal_moves)))
        expected.append(shown(state))
    zeros = [0] * 80
    bad_games = [(1, STANDARD_DECK), (6, STANDARD_DECK), (4, STANDARD_DECK[1:]), (4, [11] * 63)]
    bad_games += [(4, (0, *STANDARD_DECK[1:])), (4, (19, *STANDARD_DECK[1:]))]
    commands += [line("new", [seats], cards, zeros) for seats, cards in bad_games]
    expected += ["error"] * len(bad_games)
    for command, wanted, said in zip(commands, expected, drive(commands), strict=True):
        assert is_refusal(said) if wanted == "error" else tidied(said) == wanted, (command, said)


def is_refusal(said):
    """In words, and not the runtime's own complaint of a bad index."""
    accidents = ("out of range", "out of bounds", "undefined", "nil pointer", "null")
    return said.startswith("error ") and len(said) > 15 and not any(a in said for a in accidents)


# Knowledge


def decision(state, seat, heard, cards=STANDARD_DECK):
    message = referee_pb2.Decision(game_id=1)
    if not heard:
        start = {"seat": seat, "seat_count": state.seat_count, "cards": cards, "random_seed": 7}
        message.start.CopyFrom(referee_pb2.GameStart(**start))
    message.events.extend(
        game_pb2.Event.FromString(encode_event(e)) for e in state.history(seat, heard)
    )
    message.view.ParseFromString(ViewEncoder(state).encode(seat))
    message.legal_moves.extend(game_pb2.Move.FromString(encode_move(m)) for m in state.legal_moves)
    return message


def decide(count, message):
    return f"decide;{count};{message.SerializeToString().hex()}"


def decisions(seed, forfeits=False):
    """Each position in which one seat chooses, with its decision and its knowledge."""
    cards, seat_count, random = fresh_deck(seed), 2 + seed % 4, Random(seed)
    state, seat, knowledge, heard = State(seat_count, seed, cards), seed % 2, Knowledge(cards), 0
    while not state.is_over:
        if forfeits and state.round == 2 and not state.forfeited:
            state.forfeit(1 - seat, Fault.CRASH)
        if state.seat == seat:
            knowledge.observe(state.history(seat, heard))
            yield state, decision(state, seat, heard, cards), knowledge
            heard = len(state.events)
        state.apply(random.choice(state.legal_moves))


def split_world(said, seat, with_events=True):
    """What the seat sees of a STATE, its hands, its deck, and all its cards."""
    text, _, moves = said.rpartition(";")
    table = numbers(text)
    hands, treasures = table[8::3], table[10::3]
    seen = [*table[:4], table[5], len(table[6]), table[7], table[9::3], canonical(moves)]
    seen += [hands[seat], treasures[seat], [len(pile) for pile in (*hands, *treasures, table[4])]]
    if with_events:
        seen += [table[4], treasures]
    return seen, hands, table[6], sorted(card for pile in table[6:] for card in pile)


def could_be(knowledge, hands, deck):
    """Raises ValueError unless one of Python's layouts gives these hands and this deck."""
    unseen = object.__new__(type(knowledge._unseen))
    vars(unseen).update(vars(knowledge._unseen), _limit=10**6)
    for card in deck:
        unseen.draw(0, Card(card))
        unseen.remove(0, Card(card))
    for seat, hand in enumerate(hands):
        unseen.remove(seat, *map(Card, hand))


def check_samples(drive, size):
    seeds = range(size * 3 // 50)
    for with_events, games in (True, seeds), (False, seeds[:10]):
        commands = []
        for seed in games:
            for state, message, _ in decisions(seed, forfeits=with_events and seed % 7 == 0):
                if not with_events:
                    message = decision(state, state.seat, 0, fresh_deck(seed))
                    message.ClearField("events")
                commands.append(decide(3, message))
        answers = iter(drive(commands))
        for seed in games:
            for state, _, knowledge in decisions(seed, forfeits=with_events and seed % 7 == 0):
                facts, *worlds = next(answers).split("|")
                assert len(worlds) == 3, facts
                assert facts == known(knowledge) or not with_events
                truth, _, _, cards = split_world(shown(state), state.seat, with_events)
                for world in worlds:
                    seen, hands, deck, everything = split_world(world, state.seat, with_events)
                    assert (seen, everything) == (truth, cards)
                if with_events and seed < 4:
                    could_be(knowledge, hands, deck)


def check_nothing_hidden_matters(drive):
    games = State(4, 5), State(4, Swapped(5))
    assert games[0].hands[1] != games[1].hands[1]
    one, other = drive([decide(20, decision(state, 0, 0)) for state in games])
    assert one == other and len(set(one.split("|"))) == 21


def expected_counts(layouts):
    """The mean number of each card in each hand, and at each depth of the deck."""
    means = defaultdict(float)
    for layout in layouts:
        bags = []

        def chances(pile, bags=bags):
            total = Counter()
            for thing in pile:
                total.update(bags[thing - SHARE] if thing >= SHARE else {thing: 1})
            return total

        for bag in layout["bags"]:
            bags.append({card: count / len(bag) for card, count in chances(bag).items()})
        for place, pile in places(layout["hands"], layout["deck"]):
            for card, count in chances(pile).items():
                means[place, card] += layout["chance"] * count
    return means


def places(hands, deck):
    yield from ((("hand", seat), hand) for seat, hand in enumerate(hands))
    yield from ((("deck", depth), [card]) for depth, card in enumerate(deck))


def check_shares(step, cards, worlds):
    """`worlds` are pairs of hands and a deck."""
    means, copies = expected_counts(step["layouts"]), Counter(cards)
    counts = Counter(
        (place, card) for world in worlds for place, pile in places(*world) for card in pile
    )
    assert set(counts) <= set(means), "a card lies where it cannot be"
    for (place, card), average in means.items():
        most = copies[card] if place[0] == "hand" else 1
        spread = sqrt(len(worlds) * max(0, average * (most - average)))
        error = abs(counts[place, card] - len(worlds) * average)
        assert error <= 5 * spread + 5, (place, card, average, counts[place, card] / len(worlds))


def vector_steps(most):
    """Each step with its decision, and how many worlds to sample there."""
    for vector in vectors("knowledge"):
        start = {key: vector[key] for key in ("seat", "seat_count", "cards")}
        for index, step in enumerate(vector["steps"]):
            fields = {key: step[key] for key in ("events", "view", "legal_moves")}
            message = ParseDict(
                fields | ({} if index else {"start": start}), referee_pb2.Decision()
            )
            is_telling = index % 8 == 7 or (len(step["layouts"]) > 2 and index % 2 == 0)
            yield vector, step, message, most if is_telling else 20


def check_knowledge_vectors(drive, samples):
    steps = list(vector_steps(samples))
    answers = drive([decide(count, message) for _, _, message, count in steps])
    for (vector, step, message, count), answer in zip(steps, answers, strict=True):
        facts, *worlds = answer.split("|")
        by_seat = zip(step["known"]["hands"], step["known"]["treasures"], strict=True)
        assert facts == line(step["known"]["deck"], *(pile for two in by_seat for pile in two))
        assert len(worlds) == count
        view = decode_view(message.view)
        check_shares(step, vector["cards"], [split_world(w, view.seat)[1:3] for w in worlds])


def contradictions(message):
    """Copies of a decision, each with one thing wrong."""
    view = message.view
    other = 1 - view.seat

    changes = [
        lambda m: setattr(m.view, "seat", other),
        lambda m: setattr(m.view, "seat", 9),
        lambda m: setattr(m.view, "seat", -1),
        lambda m: setattr(m.view, "round", view.round % 3 + 1),
        lambda m: setattr(m.view, "deck_size", view.deck_size + 1),
        lambda m: setattr(m.view, "intimidated", view.intimidated % 6 + 1),
        lambda m: setattr(m.view.players[other], "hand_size", 200),
        lambda m: setattr(m.view.players[other], "treasure_size", 40),
        lambda m: setattr(m.view.players[other], "active", not view.players[other].active),
        lambda m: m.view.players[other].expedition.append(11),
        lambda m: m.view.players[other].expedition.extend([11] * 300),
        lambda m: m.view.players.pop(),
        lambda m: m.view.players.extend([view.players[0]] * 5),
        lambda m: m.view.hand.append(78),
        lambda m: m.view.hand.append(0),
        lambda m: m.view.hand.append(99),
        lambda m: m.view.hand.extend([78] * 256),
        lambda m: m.view.treasure.append(78),
        lambda m: m.view.discards.append(78),
        lambda m: m.view.threats.pop(),
        lambda m: m.view.threats.append(40),
        lambda m: m.view.discarded_threats.append(view.threats[0]),
        lambda m: m.events.pop(0),
        lambda m: m.events.append(m.events[0]),
        lambda m: m.events.add(moved={"seat": 9, "move": {"swap_hands": {}}}),
        lambda m: m.events.add(moved={"move": {"swap_hands": {"target_seat": 9}}}),
        lambda m: m.events.add(moved={"move": {"take_back": {"position": 50}}}),
        lambda m: m.events.add(moved={"move": {"swap_cards": {"target_position": 50}}}),
        lambda m: m.events.extend([game_pb2.Event(card_drawn={"seat": other})] * 70),
        lambda m: m.events.add(stuck={"seat": other, "cards": [78] * 10}),
        lambda m: m.events.add(expedition_ended={"seat": other, "banked": [78] * 10}),
    ]
    for change in changes:
        copy = referee_pb2.Decision.FromString(message.SerializeToString())
        change(copy)
        yield copy


def check_contradictions(drive):
    commands = []
    for seed in range(4):
        for index, (state, _, _) in enumerate(decisions(seed)):
            if index % 9 == 1:
                message = decision(state, state.seat, 0)
                commands += [decide(1, wrong) for wrong in contradictions(message)]
    for field, value in ("seat", 9), ("seat", -1), ("deck_size", 70):
        alone = decision(State(4, 0), 0, 0)  # With no events, a view can still be impossible.
        alone.ClearField("events")
        setattr(alone.view, field, value)
        commands.append(decide(1, alone))
    alone.view.deck_size, alone.view.players[1].hand_size = 0, 0  # A Collector would get no answer.
    commands.append(decide(1, alone))
    for index, said in enumerate(drive(commands)):
        assert is_refusal(said), (index, said)


CHECKS = [
    check_vectors,
    check_playouts,
    check_illegal_moves,
    check_nothing_hidden_matters,
    check_contradictions,
]
SIZED_CHECKS = [check_fresh_games, check_samples, check_knowledge_vectors]

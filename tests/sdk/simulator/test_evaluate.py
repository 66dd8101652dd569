import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import mean, stdev

import pytest

from helpers import PATIENT, ROOT, faults, forfeits, need, sdk_bot, summary
from ryzykanci import Bot, Card, FaceThreat, IllegalMove, State, SwapHands, Threat, score
from ryzykanci.simulator import FEATURES, SIMPLE, Estimate, Worlds, wasm
from simulators import Swapped, decisions


class Mine(Bot):
    def choose(self, view, moves):
        raise NotImplementedError


def bot_at(state, remembers=True):
    bot = Mine()
    if remembers:
        bot.knowledge.observe(state.history(state.seat))
    return bot, state.view(state.seat), list(state.legal_moves)


def test_random_playouts_lead_as_far_as_pythons():
    for state, _, _ in islice(decisions(2), 3, None, 9):
        bot, view, moves = bot_at(state)
        leads, random = [], Random(1)
        for _ in range(600):
            world = bot.sample(view, moves)
            world.apply(moves[-1])
            world.play_out(random, view.round)
            scores = list(map(score, world.treasures))
            leads.append(scores.pop(view.seat) - mean(scores))
        estimate = bot.evaluate(view, moves, 5000, "random")[-1]
        assert estimate.lead == pytest.approx(mean(leads), abs=5 * stdev(leads) / 600**0.5 + 1e-4)


def test_the_last_move_of_a_game_is_judged_exactly():
    state = State(2, 1)
    state.round, state.active, state.hands = 3, (0,), [[], []]
    state.expeditions[0] = [Card.GUIDE_THREE_GEMS]
    state.treasures[1] = (Card.HUNTER_TWO_GEMS,)
    state.threats = Threat.JAGUAR, Threat.NATIVE
    moves = [FaceThreat(Threat.JAGUAR), FaceThreat(Threat.NATIVE)]
    bot = Mine()
    bot.cards = (Card.GUIDE_THREE_GEMS, *[Card.HUNTER_TWO_GEMS] * 62)
    estimates = bot.evaluate(state.view(0), moves, 5000)
    assert estimates == [Estimate(win=1, lead=1), Estimate(win=0, lead=-2)]


@pytest.mark.parametrize("remembers", [True, False])
def test_any_of_the_moves_are_tried_in_the_same_worlds(remembers):
    for state, _, _ in decisions(3):
        bot, view, moves = bot_at(state, remembers)
        whole = bot.evaluate(view, moves, 10)
        assert all(0 <= estimate.win <= 1 for estimate in whole)
        assert bot_at(state, remembers)[0].evaluate(view, moves[::-2], 10, SIMPLE) == whole[::-2]


def test_nothing_hidden_matters():
    one, other = bot_at(State(3, 1)), bot_at(State(3, Swapped(1)))
    assert one[0].evaluate(*one[1:], 50) == other[0].evaluate(*other[1:], 50)


def test_threads_do_not_disturb_each_other():
    def judged(seed):
        bot, view, moves = bot_at(State(4, seed))
        return [bot.evaluate(view, moves, 20) for _ in range(10)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(judged, range(8))) == list(map(judged, range(8)))


@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_win_chances_come_true_about_as_often_as_they_say(seat_count):
    worlds, said = Worlds.deal(3000, seat_count), []
    for last_round in 1, 2, 3:
        worlds.play_out(last_round=last_round)
        said.append([chance for row in worlds.array("win").tolist() for chance in row])
    for chances in said[:2]:
        for low, high in (0, 0.15), (0.15, 0.4), (0.4, 1):
            pairs = [pair for pair in zip(chances, said[2], strict=True) if low <= pair[0] < high]
            assert abs(mean(chance - won for chance, won in pairs)) < 0.06


def test_many_playouts_take_no_more_memory():
    bot, view, moves = bot_at(State(2, 1))
    bot.evaluate(view, moves[:1], 10, "random")
    before = len(wasm._shared.instance._memory())
    bot.evaluate(view, moves[:1], 300_000, "random")
    assert len(wasm._shared.instance._memory()) == before


def test_bad_arguments_are_named():
    bot, view, moves = bot_at(State(4, 1))
    for arguments, words in [
        ((view, moves, 0), "playouts must be at least 1"),
        ((view, moves, 1e3), "playouts must be a whole number"),
        ((view, [], 1), "no moves"),
        ((view, ["left"], 1), "is not a move"),
        ((view, moves, 1, "greedy"), '"simple", "random" or a dict'),
        ((view, moves, 1, [1.0]), '"simple", "random" or a dict'),
        ((view, moves, 1, {"play.wroth": 1}), "Did you mean 'play.worth'"),
        ((view, moves, 1, {"play.worth": float("nan")}), "must be a finite number"),
        ((view, moves, 1, {"play.worth": "1"}), "must be a finite number"),
        ((replace(view, deck_size=3), moves, 1), "events so far: see its deck_size"),
        ((replace(view, seat=7), moves, 1), "is not at its table"),
        ((replace(view, threats=view.threats[1:]), moves, 1), "see its threats"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            bot.evaluate(*arguments)
    for illegal in [*moves, SwapHands(1)], [FaceThreat(Threat.TRAP, 5)], [SwapHands(1)]:
        with pytest.raises(IllegalMove, match=f"cannot {illegal[-1]}"):
            bot.evaluate(view, illegal, 1)


def test_a_made_up_table_that_cannot_be_played_on_is_refused():
    state = State(3, 1)
    state.hands[1] = []
    with pytest.raises(ValueError, match="still in the round has no cards"):
        Mine().evaluate(state.view(0), state.legal_moves, 100)


def test_a_trap_costs_one_game(tmp_path):
    body = """
    def choose(self, view, moves):
        self.evaluate(view, moves, 1)
        if view.round == 2 and not TRAPPED:
            TRAPPED.append(self)
            wasm.call("evaluate", b"cut")
        return moves[0]
    """
    bot = sdk_bot(tmp_path / "mine.py", body, "from ryzykanci.simulator import wasm\nTRAPPED = []")
    summary("play", bot, "random", "--games", 6, "--replays", tmp_path, *PATIENT)
    assert sorted(faults(tmp_path)) == [[]] * 5 + [["FAULT_ERROR"]]
    [[forfeit]] = filter(None, forfeits(tmp_path))
    assert re.search(r"(?s)SimulatorError: the simulator stopped: .*cut short", forfeit["detail"])


def test_a_bot_that_does_not_use_it_does_not_load_it():
    code = "import sys, ryzykanci.runtime, ryzykanci.learning; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "grpc" in loaded and [name for name in loaded if "wasm" in name or "simul" in name] == []


def test_the_docs_describe_each_feature():
    page = (ROOT / "docs/simulator.md").read_text("utf-8").partition("## Features")[2]
    families = re.findall(r"`((?:[a-z_]+|PART)\.[\w.]+)`", page)
    words = {
        "CHARACTER": "reporter|adventurer|guide|aeronaut|professor|collector|hunter",
        "THREAT": "|".join(threat.name.lower() for threat in Threat),
        "PART": "bury|give|return",
        "LOSS": "least|mean|most",
        "N": "[0-4]",
    }
    patterns = [re.sub("[A-Z]+", lambda word: f"({words[word[0]]})", name) for name in families]
    assert [name for name in FEATURES if not any(re.fullmatch(p, name) for p in patterns)] == []
    assert [p for p in patterns if not any(re.fullmatch(p, name) for name in FEATURES)] == []
    assert len(set(FEATURES)) == len(FEATURES) and f"{len(FEATURES)} features" in page


def test_the_committed_module_is_fresh_and_its_source_is_tidy():
    for tool in "micromamba", "cc":
        need(tool)
    done = subprocess.run(
        [ROOT / "scripts/make_wasm.sh", "--check"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr

// Times the simulator. bench/simulators.py says what it reads and prints.

import { createInterface } from "node:readline";
import { Random } from "./kit/index.js";
import { State } from "./kit/simulator/index.js";

const random = new Random(1);
const starts = Array.from({ length: 100 }, () => State.deal(4, random));

function bankedCards(playouts: number): number {
  const state = new State(4);
  let cards = 0;
  for (let i = 0; i < playouts; i++) {
    state.copyFrom(starts[i % starts.length]);
    state.playOutRandomly(1, random);
    cards += state.treasures[0].length;
  }
  return cards;
}

for await (const line of createInterface({ input: process.stdin })) {
  const started = performance.now();
  const cards = bankedCards(Number(line));
  console.log(`${(performance.now() - started) / 1000} ${cards}`);
}

import { createInterface } from "node:readline";
import { characterOf, outcomes, score, symbolOf } from "./dist/src/kit/index.js";

for await (const line of createInterface({ input: process.stdin })) {
  const [question, ...words] = line.split(" ");
  const numbers = words.map(Number);
  if (question === "card") {
    console.log(`${characterOf(numbers[0])} ${symbolOf(numbers[0])}`);
  } else if (question === "score") {
    console.log(`${score(numbers)}`);
  } else {
    const [threat, position, ...row] = numbers;
    const losses = outcomes(threat, row, position);
    console.log(losses.map((lost) => lost.join(" ")).join("|"));
  }
}

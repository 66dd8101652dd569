export * from "./bot.js";
export * from "./random.js";
export * from "./rules.js";
export * from "./types.js";

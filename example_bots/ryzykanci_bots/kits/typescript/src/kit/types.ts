// The game's types, all derived from those that the build generates from proto/.

import { Card as WireCard } from "../../generated/ryzykanci/v1/Card.js";
import { Character as WireCharacter } from "../../generated/ryzykanci/v1/Character.js";
import type { Event as WireEvent } from "../../generated/ryzykanci/v1/Event.js";
import { Fault as WireFault } from "../../generated/ryzykanci/v1/Fault.js";
import type { Move as WireMove } from "../../generated/ryzykanci/v1/Move.js";
import { Side as WireSide } from "../../generated/ryzykanci/v1/Side.js";
import { Symbol as WireSymbol } from "../../generated/ryzykanci/v1/Symbol.js";
import { Threat as WireThreat } from "../../generated/ryzykanci/v1/Threat.js";

export type { GameResult } from "../../generated/ryzykanci/v1/GameResult.js";
export type { GameStart } from "../../generated/ryzykanci/v1/GameStart.js";
export type { Player } from "../../generated/ryzykanci/v1/Player.js";
export type { SeatResult } from "../../generated/ryzykanci/v1/SeatResult.js";
export type { View } from "../../generated/ryzykanci/v1/View.js";

/** `Card.UNSPECIFIED` is a card that you may not see. */
export const Card = withoutPrefix(WireCard);
export type Card = WireCard;
export const Character = withoutPrefix(WireCharacter);
export type Character = WireCharacter;
/** The protocol's `Symbol`, a name that JavaScript has taken. */
export const CardSymbol = withoutPrefix(WireSymbol);
export type CardSymbol = WireSymbol;
export const Threat = withoutPrefix(WireThreat);
export type Threat = WireThreat;
export const Side = withoutPrefix(WireSide);
export type Side = WireSide;
export const Fault = withoutPrefix(WireFault);
export type Fault = WireFault;

/** Such as `{ kind: "playCard", card, side }`. Switch on `kind` to reach the other fields. */
export type Move = Flat<WireMove>;

/** Such as `{ kind: "moved", seat, move }`. Switch on `kind` to reach the other fields. */
export type GameEvent =
  | Exclude<Flat<WireEvent>, { kind: "moved" }>
  | { readonly kind: "moved"; readonly seat: number; readonly move: Move };

/** A oneof as a union, with each case's fields beside its `kind`. */
export type Flat<T extends { kind?: string }> = {
  [K in NonNullable<T["kind"]> & keyof T]: Readonly<{ kind: K } & NonNullable<T[K]>>;
}[NonNullable<T["kind"]> & keyof T];

/** For notes: `nameOf(Threat, 3)` is "ROPE_BRIDGE". */
export function nameOf<T extends Record<string, number>>(names: T, value: T[keyof T]): string {
  return Object.keys(names).find((name) => names[name] === value) ?? String(value);
}

/** Turns `Threat.THREAT_TRAP` into `Threat.TRAP`. */
function withoutPrefix<T extends object>(names: T) {
  const entries = Object.entries(names).map(([name, n]) => [name.replace(/^[^_]+_/, ""), n]);
  return Object.fromEntries(entries) as {
    [K in keyof T as K extends `${string}_${infer Name}` ? Name : never]: T[K];
  };
}

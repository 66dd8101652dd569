// Small sets, such as of seats or threats, as the bits of a number: `1 << n` stands for `n`.

export function setOf(members: readonly number[]): number {
  return members.reduce((set, member) => set | (1 << member), 0);
}

export function sizeOf(set: number): number {
  const pairs = (set - ((set >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function lowestOf(set: number): number {
  return 31 - Math.clz32(set & -set);
}

/** The member with `index` lower ones. Three fixed steps cost less than a loop of random length. */
export function memberAt(set: number, index: number): number {
  let rest = set & (set + (-index >> 31));
  rest &= rest + ((1 - index) >> 31);
  rest &= rest + ((2 - index) >> 31);
  for (let skipped = 3; skipped < index; skipped++) rest &= rest - 1;
  return lowestOf(rest);
}

const LISTS: (readonly number[] | undefined)[] = new Array(1 << 13);

/** A set of numbers up to 12 as a sorted list. Each list is made once and shared. */
export function membersOf(set: number): readonly number[] {
  return LISTS[set] ?? remember(set);
}

function remember(set: number): readonly number[] {
  const members = [];
  for (let rest = set; rest !== 0; rest &= rest - 1) members.push(lowestOf(rest));
  LISTS[set] = members;
  return members;
}

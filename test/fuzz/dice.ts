import { createHash } from 'node:crypto';

function whole(name: string, fallback: number): number {
  const value = Number(process.env[name] || fallback);
  if (!Number.isSafeInteger(value) || value < 1) throw new Error(`${name} must be a whole number, 1 or more`);
  return value;
}

export const SEED = whole('FUZZ_SEED', 1);
export const ROUNDS = whole('FUZZ_COUNT', 1);

/** Choices that depend only on the seed and the name, so that one parser or route can be run again alone. */
export class Dice {
  private state: number;

  constructor(name: string) {
    this.state = createHash('sha256').update(`${SEED} ${name}`).digest().readInt32BE() || 1;
  }

  below(limit: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}

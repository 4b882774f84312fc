const CHARACTERS_BETWEEN_YIELDS = 50_000;
/** What handling one more string or token costs, in characters. */
const STEP = 100;

/** Counts the work of nested generators, so that they pause after the same amount: `if (meter.due(n)) yield`. */
export class Meter {
  #spent = 0;

  due(characters = 0): boolean {
    this.#spent += STEP + characters;
    if (this.#spent < CHARACTERS_BETWEEN_YIELDS) return false;
    this.#spent = 0;
    return true;
  }
}

const MAX_INSTRUCTIONS = 5000;

/** A search takes time in proportion to the compiled pattern, as well as to the text. */
export function checkPatternSize(instructions: number): void {
  if (instructions > MAX_INSTRUCTIONS) throw new Error('it is too large; use fewer or smaller repeats');
}

/** The text cannot be drawn whole and legibly. */
export class Refusal extends Error {}

/** The text cannot be drawn completely and legibly, so it is sent as text. */
export class Refusal extends Error {}

/** Keeps the start and the end of a stream's text, and counts what is dropped in between. */
export class CappedOutput {
  #head = '';
  #tail = '';
  #length = 0;

  constructor(private readonly half: number) {}

  add(text: string): void {
    const room = this.half - this.#head.length;
    this.#length += text.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-this.half);
  }

  toString(): string {
    const leftOut = this.#length - this.#head.length - this.#tail.length;
    return `${this.#head}${leftOut > 0 ? `\n[${leftOut} characters left out]\n` : ''}${this.#tail}`.toWellFormed();
  }
}

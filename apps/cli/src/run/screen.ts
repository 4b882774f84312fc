import { printable } from '#contracts';

export interface Output {
  isTTY?: boolean;
  write(text: string): unknown;
}

type Voice = 'answer' | 'aside';

/** All that the command prints passes here, so that nothing a model, tool or hook wrote can drive the terminal. */
export class Screen {
  /** Whose line is still open. */
  private open?: Voice;

  constructor(
    private readonly out: Output,
    private readonly err: Output,
    private readonly dims = false,
  ) {}

  get isTerminal(): boolean {
    return this.out.isTTY === true;
  }

  /** On standard output. */
  answer(text: string): void {
    this.write('answer', text);
  }

  /** On standard error, as is all that follows. */
  thought(text: string): void {
    this.write('aside', text, this.dims);
  }

  note(line: string): void {
    this.endLine();
    this.write('aside', `${line}\n`);
  }

  prompt(text: string): void {
    this.endLine();
    this.write('aside', text);
  }

  /** The terminal has echoed the person's own line break. */
  lineWasEnded(): void {
    this.open = undefined;
  }

  endLine(): void {
    if (this.open) this.outputOf(this.open).write('\n');
    this.open = undefined;
  }

  private write(voice: Voice, text: string, dim = false): void {
    const shown = printable(text);
    if (shown === '') return;
    if (this.open !== voice) this.endLine();
    this.outputOf(voice).write(dim ? `\u001b[2m${shown}\u001b[22m` : shown);
    this.open = shown.endsWith('\n') ? undefined : voice;
  }

  private outputOf(voice: Voice): Output {
    return voice === 'answer' ? this.out : this.err;
  }
}

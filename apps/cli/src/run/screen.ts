import { escapeControls } from '#contracts';

export interface Output {
  isTTY?: boolean;
  write(text: string): unknown;
}

type StreamName = 'answer' | 'aside';

/** All output of `hookline run` goes through here, which escapes the control characters of models, tools and hooks. */
export class Screen {
  /** The stream whose last line has no line break yet. */
  private openLine?: StreamName;

  constructor(
    private readonly out: Output,
    private readonly err: Output,
    private readonly dims = false,
  ) {}

  get isTerminal(): boolean {
    return this.out.isTTY === true;
  }

  /** Only this method writes to standard output. The others write to standard error. */
  writeAnswer(text: string): void {
    this.write('answer', text);
  }

  writeThinking(text: string): void {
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
    this.openLine = undefined;
  }

  endLine(): void {
    if (this.openLine) this.stream(this.openLine).write('\n');
    this.openLine = undefined;
  }

  private write(name: StreamName, text: string, dim = false): void {
    const shown = escapeControls(text);
    if (shown === '') return;
    if (this.openLine !== name) this.endLine();
    this.stream(name).write(dim ? `\u001b[2m${shown}\u001b[22m` : shown);
    this.openLine = shown.endsWith('\n') ? undefined : name;
  }

  private stream(name: StreamName): Output {
    return name === 'answer' ? this.out : this.err;
  }
}

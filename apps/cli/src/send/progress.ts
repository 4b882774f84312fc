import { counted, note } from '../api/output.js';

const REDRAW_MS = 100;

/** Counts a file's events, and on a terminal keeps one line up to date. */
export class Progress {
  refused = 0;
  readBytes = 0;
  private accepted = 0;
  private readonly verdicts = new Map<string, number>();
  private drawnAt?: number;

  constructor(
    private readonly shown: boolean,
    private readonly totalBytes: number,
  ) {}

  /** With no verdict, it was refused. */
  count(verdict: string | undefined): void {
    if (verdict === undefined) this.refused++;
    else {
      this.accepted++;
      this.verdicts.set(verdict, (this.verdicts.get(verdict) ?? 0) + 1);
    }
    if (!this.shown || performance.now() - (this.drawnAt ?? -Infinity) < REDRAW_MS) return;
    this.drawnAt = performance.now();
    const share = this.totalBytes > 0 ? `${Math.floor((100 * this.readBytes) / this.totalBytes)}% read, ` : '';
    process.stderr.write(`\r\u001b[K${share}${counted(this.accepted, 'event')} sent, ${this.refused} refused`);
  }

  note(text: string): void {
    this.clear();
    note(text);
  }

  clear(): void {
    if (this.drawnAt !== undefined) process.stderr.write('\r\u001b[K');
    this.drawnAt = undefined;
  }

  summary(): string {
    const verdicts = [...this.verdicts]
      .map(([verdict, count]) => `${count.toLocaleString('en')} ${verdict}`)
      .join(', ');
    return counted(this.accepted, 'event') + (verdicts && ` (${verdicts})`);
  }
}

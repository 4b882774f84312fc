import type { Machine } from '../machine.js';

export interface Watching {
  machine: Machine;
  /** Aborts when the source is disconnected or has failed. */
  signal: AbortSignal;
  /** All that the source sees now. It is sent only if it differs from the last. */
  report(data: object): void;
  /** The source goes to the state `error`, and is connected again after a while. */
  fail(error: Error): void;
  /** What it watched is gone for good, so it is disconnected. */
  end(): void;
}

export interface SourceKind {
  name: string;
  description: string;
  /** For a kind that is written `name:target`. */
  target?: {
    /** For help: `dir`. */
    placeholder: string;
    /** It may come to mean something else once it is out of sight: so it is followed in a pause, and not retried. */
    isFleeting?: boolean;
    /** Turns what the user typed into what identifies the source. Throws, saying why, if it names nothing. */
    resolve(typed: string, machine: Machine): Promise<string>;
  };
  /** Resolves once it has made its first report, and watches until the signal aborts. */
  connect(watching: Watching, target: string): Promise<void>;
}

export function defineSource(kind: SourceKind): SourceKind {
  return kind;
}

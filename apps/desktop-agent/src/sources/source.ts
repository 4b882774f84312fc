import type { Machine } from '../machine.js';

export interface SourceHost {
  machine: Machine;
  /** Aborts when the source is disconnected or has failed. */
  signal: AbortSignal;
  /** Reports the source's whole current state. It is sent only if it differs from the previous report. */
  report(data: object): void;
  /** The source goes to the state `error`, and is connected again after a while. */
  fail(error: Error): void;
  /** Disconnects the source, because what it watched is gone for good. */
  end(): void;
}

export interface SourceKind {
  name: string;
  description: string;
  /** For a kind that is written `name:target`. */
  target?: {
    /** The target's name in help texts, such as `dir`. */
    placeholder: string;
    /**
     * The target's id may be reused for something else, as a window's is. Such a source keeps watching during a pause,
     * so that it notices when its target goes, and it is not retried after an error.
     */
    isEphemeral?: boolean;
    /** Turns what the user typed into the target's id. Throws, with the reason, if there is no such target. */
    resolve(typed: string, machine: Machine): Promise<string>;
  };
  /** Resolves once it has made its first report, and watches until the signal aborts. */
  connect(host: SourceHost, target: string): Promise<void>;
}

export function defineSource(kind: SourceKind): SourceKind {
  return kind;
}

export const SCRIPT_LIMITS = {
  sourceLength: 65_536,
  /** All of a thread's WebAssembly memory. The engine reserves about 5 MiB of it. */
  memoryBytes: 24 * 1024 * 1024,
  stackBytes: 256 * 1024,
  logLines: 50,
  logLength: 4000,
  errorLength: 500,
} as const;

/** What a thread is asked to do. */
export interface ScriptTask {
  tenantId: string;
  source: string;
  /** The event as JSON. Unset: only load the module and look for its default export. */
  input?: string;
  maxOutputBytes: number;
  /** The return value is a hook's answer, so the effect of `setReply` or `clearReply` is merged into it. */
  answers?: boolean;
  timeoutMs: number;
}

/** `output` is JSON: null if the script returned nothing. */
export type TaskResult = { output: string } | { error: string } | { timedOut: true };

/** Each log line is sent at once, so that it survives a thread that has to be terminated. */
export type ThreadMessage = { ready: true } | { log: string } | TaskResult;

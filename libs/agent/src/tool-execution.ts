import { Json } from '#contracts';
import type { RunHost } from './host.js';
import { runStep } from './journal.js';
import { truncateMiddle } from './prompt.js';
import { DEFAULT_TOOL_TIMEOUT_MS, Redirect, type Tool, type ToolImage, type ToolOutput } from './tools/tool.js';
import { TOOL_RETRY_DELAYS_MS, ToolError, type ToolErrorKind } from './tools/tool-error.js';

const MAX_OUTPUT_LENGTH = 128 * 1024;
/** As JSON, so that a result fits in an event beside its arguments however its characters are escaped. */
const MAX_OUTPUT_BYTES = 512 * 1024;
const MAY_HAVE_HAPPENED = 'It may or may not have taken effect; check before you try it again.';

export interface ExecutionResult {
  /** JSON text. */
  output: string;
  error: ToolErrorKind | null;
  picture?: ToolImage;
  /** JSON text: the arguments with which the call goes on, if the hooks allow them. */
  redirect?: string;
}

export function errorResult(kind: ToolErrorKind, message: string): ExecutionResult {
  return { output: encodeOutput(message), error: kind };
}

/** The result for a non-repeatable call that an earlier worker started. Undefined if none did. */
export function interruptedResult(host: RunHost, name: string): ExecutionResult | undefined {
  if (!host.journal.get(`${name}:started`)) return undefined;
  return errorResult('interrupted', `the worker stopped while this call was running. ${MAY_HAVE_HAPPENED}`);
}

/** The result to show if the run ends before the tool does. */
export function unfinishedResult({ readOnly }: Tool): ExecutionResult {
  const effect = readOnly ? '' : '. It may or may not have taken effect';
  return errorResult('interrupted', `the run ended during this call, so its outcome is unknown${effect}`);
}

export function isRepeatable({ readOnly, atMostOnce }: Tool): boolean {
  return readOnly && !atMostOnce;
}

/**
 * Runs a tool, with retries. A marker step is stored first, so that the call is on record if the run ends meanwhile.
 * For a non-repeatable tool, `interruptedResult` finds that marker after a crash.
 */
export async function executeTool(
  host: RunHost,
  name: string,
  tool: Tool,
  input: Json,
  redirects: number,
): Promise<ExecutionResult> {
  await runStep(host, `${name}:${isRepeatable(tool) ? 'begun' : 'started'}`, () => true);
  for (let failures = 0; ; failures++) {
    host.signal.throwIfAborted();
    try {
      return successResult(await tryOnce(host, name, tool, input, redirects));
    } catch (error) {
      host.signal.throwIfAborted();
      if (!(error instanceof ToolError)) throw error;
      const delays = TOOL_RETRY_DELAYS_MS[error.kind];
      if (delays && !tool.readOnly && !error.hadNoEffect)
        return errorResult(error.kind, `${error.message}. ${MAY_HAVE_HAPPENED}`);
      const delayMs = isRepeatable(tool) || error.hadNoEffect ? delays?.[failures] : undefined;
      if (delayMs === undefined || error.isFinal) return errorResult(error.kind, error.message);
      await host.sleep(delayMs);
    }
  }
}

/** Lets a tool that has `interpret` replace its image with text, in place of passing the image on. */
export async function interpretImage(
  tool: Tool,
  step: string,
  input: Json,
  execution: ExecutionResult,
): Promise<ExecutionResult> {
  const { output, picture } = execution;
  if (!picture || !tool.interpret) return execution;
  try {
    return successResult(await tool.interpret(input, { output: Json.trusted(output), picture }, step));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return errorResult(error.kind, error.message);
  }
}

function successResult(output: ToolOutput): ExecutionResult {
  if (output instanceof Redirect) return { output: Json.NULL.text, error: null, redirect: output.input.text };
  if (typeof output !== 'string' && !(output instanceof Json))
    return { ...successResult(output.output), picture: output.picture };
  const isWhole = output instanceof Json && output.text.length <= MAX_OUTPUT_LENGTH;
  const text = output instanceof Json ? output.text : output;
  return { output: isWhole ? text : encodeOutput(text), error: null };
}

function encodeOutput(text: string, maxLength = MAX_OUTPUT_LENGTH): string {
  const json = JSON.stringify(truncateMiddle(text, maxLength));
  return Buffer.byteLength(json) <= MAX_OUTPUT_BYTES ? json : encodeOutput(text, maxLength / 2);
}

/** Rejects on timeout or when the run stops, even if the tool ignores its signal. */
async function tryOnce(host: RunHost, id: string, tool: Tool, input: Json, redirects: number): Promise<ToolOutput> {
  const timeoutMs = tool.timeoutMs ?? DEFAULT_TOOL_TIMEOUT_MS;
  const controller = new AbortController();
  const { signal } = controller;
  const stop = (): void => controller.abort(host.signal.reason);
  const timer = setTimeout(
    () => controller.abort(new ToolError('timeout', `the tool gave no result within ${timeoutMs} ms`)),
    timeoutMs,
  );
  const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  host.signal.addEventListener('abort', stop);
  const { progress, share } = host;
  const response = share?.openResponse();
  const admitLargeBody = response && ((bytes: number): Promise<void> => response.hold(bytes));
  try {
    return await Promise.race([
      aborted,
      tool.run(input, { id, signal, timeoutMs, redirects, progress, share, admitLargeBody }),
    ]);
  } finally {
    response?.close();
    clearTimeout(timer);
    host.signal.removeEventListener('abort', stop);
  }
}

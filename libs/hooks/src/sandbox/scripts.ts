import { invalidField, Json, Problem } from '#contracts';
import type { HookCall, KindServices } from '../kind.js';
import { HookFailure } from '../outcome.js';
import { SandboxBusy } from './script-call.js';

const CHECK_TIMEOUT_MS = 5000;

export interface Script {
  /** The subject of each error message, such as "the script". */
  name: string;
  source: string;
  maxOutputBytes: number;
  /** The return value is a hook's answer, so the effect of `setReply` or `clearReply` is merged into it. */
  answers?: boolean;
}

/** Loads the module, and throws a Problem about that field unless it has a function as its default export. */
export async function checkScript(source: string, path: string, { runScript }: KindServices): Promise<void> {
  try {
    await runScript({ name: path, source, maxOutputBytes: 0, timeoutMs: CHECK_TIMEOUT_MS });
  } catch (error) {
    if (error instanceof SandboxBusy) throw new Problem('unavailable', `${path} could not be checked now; try again`);
    throw error instanceof HookFailure ? invalidField(path, error.message) : error;
  }
}

/** Calls the script with the event. Throws a HookFailure. The value is null if it returned nothing. */
export function callScript(
  script: Script,
  call: HookCall<object> & { signal?: AbortSignal },
): ReturnType<typeof callScriptWithInput> {
  return callScriptWithInput(script, call.envelope.bytes, call);
}

/** `callScript` with any JSON as the input. */
export async function callScriptWithInput(
  script: Script,
  input: Buffer,
  { timeoutMs, signal, services }: Pick<HookCall<object>, 'timeoutMs' | 'services'> & { signal?: AbortSignal },
): Promise<{ value: Json; logs: string[] }> {
  const { output, logs } = await services.runScript({ ...script, input, timeoutMs, signal });
  // The script may wrap what it was given.
  const depth = services.limits.jsonDepth + 2;
  const { jsonValues } = services.limits;
  const value = Json.tryParse(output, depth, jsonValues);
  if (!value)
    throw new HookFailure(`${script.name} must return JSON of at most ${depth} levels and ${jsonValues} values`, {
      logs,
    });
  return { value, logs };
}

/** What the attempt log stores for a script, in place of a receiver's response. */
export function scriptResponse(fields: object, { limits }: KindServices): Buffer {
  const bytes = Buffer.from(Json.of(fields).text);
  return bytes.length > limits.responseBytes ? Buffer.from(bytes.subarray(0, limits.responseBytes)) : bytes;
}

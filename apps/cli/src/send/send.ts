import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { Json, oneLine } from '#contracts';
import type { Schemas } from '#sdk';
import type { ApiOptions } from '../api/api-command.js';
import { Api } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { jsonArgument } from '../api/json-argument.js';
import { type JsonOption, note, print, printJson } from '../api/output.js';
import { stopSignal } from '../stop-signal.js';
import { Poster } from './poster.js';
import { sendFile } from './send-file.js';

export interface SendOptions extends ApiOptions, JsonOption {
  file?: string;
  session?: string;
  metadata?: string;
  idempotencyKey?: string;
  dryRun?: boolean;
}

export async function send(first: string | undefined, data: string | undefined, options: SendOptions): Promise<void> {
  const file = fileIn(first, data, options);
  if (options.idempotencyKey?.trim() === '') throw new Failure('--idempotency-key is empty; give one, or leave it out');
  const key = options.idempotencyKey ?? randomUUID();
  const defaults = Json.of({ sessionKey: options.session, metadata: jsonArgument('--metadata', options.metadata) });
  const api = new Api(options);
  const { requested } = stopSignal();
  if (file !== undefined) return sendFile(api, file, { ...options, key, defaults }, requested);
  const event = Json.of({ type: first, data: jsonArgument('the data', data), idempotencyKey: key }).merge(defaults);
  const poster = new Poster(api, options.dryRun, requested, ({ message }) => note(`[trying again: ${message}]`));
  try {
    for await (const answer of poster.post([event])) show(answer, options);
  } catch (error) {
    if (!requested.aborted) throw error;
    throw new Failure(
      `interrupted; the event may have arrived, so repeat it with --idempotency-key ${key}`,
      EXIT.interrupted,
    );
  }
}

/** Undefined when the arguments are an event. A type is a dotted name, as a file's is. */
function fileIn(first: string | undefined, data: string | undefined, { file }: SendOptions): string | undefined {
  if (first === undefined) {
    if (file === undefined && process.stdin.isTTY)
      throw new Failure("give an event's type, or a JSONL file; see hookline send --help");
    return file ?? '-';
  }
  if (file !== undefined) throw new Failure('give either an event or --file, not both');
  if (first.trimStart().startsWith('{'))
    throw new Failure(`give the type first, then the data, as in: hookline send order.created '{"id":7}'`);
  const named = /^-$|[/\\]|\.(jsonl?|ndjson|txt)$/i.test(first);
  if (named && data !== undefined) throw new Failure('give one file at a time');
  if (named) return first;
  return data === undefined && first.length < 256 && statSync(first, { throwIfNoEntry: false })?.isFile()
    ? first
    : undefined;
}

function show(answer: Json, { json, dryRun }: SendOptions): void {
  if (json) printJson(answer);
  const error = answer.get('error')?.get('detail');
  if (error) throw new Failure(error.value as string);
  if (json) return;
  const { id, verdict, reason, approvalId, reply, hooks } = answer.value as Schemas['EventAnswer'];
  print(`${dryRun ? 'dry run' : id}  ${verdict}${reason ? `: ${oneLine(reason)}` : ''}`);
  for (const hook of hooks) {
    const said = [
      hook.shadow && '(shadow)',
      hook.verdict,
      hook.paths.length > 0 && `changed ${hook.paths.join(', ')}`,
      hook.error,
    ];
    print(`  ${oneLine(`${hook.name}: ${said.filter(Boolean).join(' ') || 'delivered'}`)} (${hook.durationMs} ms)`);
  }
  if (answer.get('data')) print(`  data: ${answer.get('data')!.minified()}`);
  if (reply) print(`  reply: ${oneLine(reply.text)}`);
  if (approvalId) print(`  approval: ${approvalId}`);
}

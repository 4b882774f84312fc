import { isUtf8 } from 'node:buffer';
import { createReadStream, statSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { DEFAULT_LIMITS, Json, messageOf } from '#contracts';
import type { Api } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { MAX_DEPTH } from '../api/json-argument.js';
import { counted, drained, type JsonOption, print, printJson } from '../api/output.js';
import { NOT_TEXT, unreadable } from '../manifest/read-text.js';
import { type Line, lines } from './lines.js';
import { Poster, refusal } from './poster.js';
import { Progress } from './progress.js';

const CHUNK_BYTES = 1024 * 1024;

export interface FileOptions extends JsonOption {
  dryRun?: boolean;
  /** With a line's number, that line's idempotency key. */
  key: string;
  /** Fields for the lines that lack them. */
  defaults: Json;
}

interface Entry {
  line: number;
  /** The event, or why the line is none. */
  content: Json | string;
}

export async function sendFile(api: Api, path: string, options: FileOptions, signal: AbortSignal): Promise<void> {
  const name = path === '-' ? 'stdin' : path;
  const shown = process.stderr.isTTY && process.env.TERM !== 'dumb' && !(options.json && process.stdout.isTTY);
  const progress = new Progress(shown, sizeOf(path));
  const poster = new Poster(api, options.dryRun, signal, ({ message }) => progress.note(`[trying again: ${message}]`));
  let doneLine = 0;
  let started = false;
  try {
    for await (const found of lines(chunksOf(path, progress, signal), DEFAULT_LIMITS.batchBytes)) {
      const entries = found.flatMap((line) => entryOf(line, options) ?? []);
      if (!started && entries[0])
        refuseDocument(
          name,
          found.find(({ number }) => number === entries[0]!.line)!,
        );
      started ||= entries.length > 0;
      const answers = poster.post(entries.flatMap(({ content }) => (content instanceof Json ? [content] : [])));
      for (const { line, content } of entries) {
        const answer = content instanceof Json ? ((await answers.next()).value as Json) : refusal(content);
        const { verdict, error } = answer.value as { verdict?: string; error?: { detail: string } };
        if (options.json) printJson(Json.of({ line }).merge(answer));
        else if (error) progress.note(`${name}:${line}: ${error.detail}`);
        progress.count(verdict);
        doneLine = line;
      }
      await drained();
    }
  } catch (error) {
    if (!signal.aborted && !(error instanceof Failure)) throw error;
    const failure = signal.aborted ? new Failure('interrupted', EXIT.interrupted) : (error as Failure);
    if (!started || options.dryRun || (doneLine === 0 && failure.exitCode === EXIT.access)) throw failure;
    const advice = `To go on without doubling an event, send the same input within 24 hours with --idempotency-key ${options.key}`;
    throw new Failure(`${failure.message}\nStopped after line ${doneLine}. ${advice}`, failure.exitCode);
  } finally {
    progress.clear();
  }
  if (!started) progress.note(`${name} holds no events.`);
  if (!options.json) print(`${options.dryRun ? 'Dry run of' : 'Sent'} ${progress.summary()}.`);
  if (progress.refused > 0) throw new Failure(`${counted(progress.refused, 'line was', 'lines were')} refused`);
}

function sizeOf(path: string): number {
  try {
    return path === '-' ? 0 : statSync(path).size;
  } catch (error) {
    throw unreadable(path, error);
  }
}

async function* chunksOf(path: string, progress: Progress, signal: AbortSignal): AsyncGenerator<Buffer> {
  try {
    const input = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    for await (const chunk of addAbortSignal(signal, input) as AsyncIterable<Buffer>) {
      progress.readBytes += chunk.length;
      yield chunk;
    }
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** With no byte-order mark, which joined files have in the middle, nor the Ctrl-Z with which DOS tools end one. */
function textOf(bytes: Buffer): string {
  const text = bytes.toString().trim();
  return text.endsWith('\u001A') ? text.slice(0, -1) : text;
}

function entryOf({ number: line, bytes }: Line, { key, defaults }: FileOptions): Entry | undefined {
  if (!bytes) return { line, content: 'the line is longer than 8 MiB; put one event on each line' };
  if (!isUtf8(bytes) || bytes.includes(0)) return { line, content: NOT_TEXT };
  const text = textOf(bytes);
  if (text === '') return undefined;
  try {
    let event = Json.parse(text, MAX_DEPTH);
    if (event.kind !== 'object')
      return { line, content: 'an event is a JSON object, such as {"type":"order.created"}' };
    for (const [field, value] of defaults.with('idempotencyKey', Json.of(`${key}:${line}`)).members()!) {
      if ((event.get(field)?.kind ?? 'null') === 'null') event = event.with(field, value);
    }
    return { line, content: event };
  } catch (error) {
    return { line, content: messageOf(error) };
  }
}

/** A line from inside such a document could pass for an event of its own. */
function refuseDocument(name: string, { number, bytes }: Line): void {
  const text = bytes ? textOf(bytes) : '';
  if (text !== '{' && !text.startsWith('[')) return;
  const [what, filter] = text === '{' ? ['spreads an object over lines', '.'] : ['is a JSON list', "'.[]'"];
  throw new Failure(`${name}:${number}: this ${what}; give one event a line, as jq -c ${filter} does`);
}

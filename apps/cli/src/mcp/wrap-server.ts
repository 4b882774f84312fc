import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { Json, mcpLine } from '#contracts';
import { CommandError } from '#contracts/command';
import { HooklineError, toHeaderBytes } from '#sdk/http';
import { ApiClient } from '../api/api-client.js';
import type { ApiOptions } from '../commands/options.js';
import { printNote } from '../output.js';
import { splitLines } from '../send/split-lines.js';
import { type Judgement, type Question, type Side, StdioRelay } from './stdio-relay.js';

export interface McpOptions extends ApiOptions {
  name: string;
  session?: string;
  user?: string;
  customer?: string;
}

/** Only bounds this process's memory. Hookline has its own, lower limit on a message. */
const MAX_LINE_BYTES = 256 * 1024 * 1024;
/** Longer than all of an event's hooks may take. */
const JUDGE_TIMEOUT_MS = 90_000;
/** Longer than the longest wait for an approval. */
const APPROVAL_TIMEOUT_MS = 600_000;
/** After the server's exit, how long a process that it left behind may keep its output open. */
const LINGER_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** As shells have them. */
const [CANNOT_RUN, NOT_FOUND] = [126, 127];

/** Runs a stdio server with Hookline between it and this process's own input and output, and ends as the server did. */
export async function wrapServer([program = '', ...args]: string[], options: McpOptions): Promise<void> {
  const judge = judgeWith(new ApiClient(options), options);
  const child = await start(program, args);
  const [input, output] = [child.stdin as Writable, child.stdout as Readable];
  const relay = new StdioRelay({
    judge,
    send: (to, message) => writeLine(to === 'client' ? process.stdout : input, mcpLine(message)),
    warn: (text) => printNote(`hookline: ${text}`),
  });
  const exited = new Promise<[number | null, NodeJS.Signals | null]>((resolve) =>
    child.once('exit', (...exit) => resolve(exit)),
  );
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      relay.stopWaiting();
      child.kill(signal);
    });
  }
  // A server that has ended takes no more, and its exit is what counts. A client that has gone sends no more.
  input.on('error', () => {});
  process.stdout.on('error', () => process.stdin.destroy());
  process.stderr.on('error', () => {});

  void read(process.stdin, 'client', relay).then(async () => {
    relay.stopWaiting();
    await relay.drained('client');
    input.end();
  });
  const allRead = read(output, 'server', relay);
  const [code, signal] = await exited;
  const linger = setInterval(() => output.readableLength === 0 && output.destroy(), LINGER_MS);
  await allRead;
  clearInterval(linger);
  await relay.drained('server');
  await new Promise((resolve) => process.stdout.write('', resolve));
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  // Node ignores some signals, and the client's end of the input may still be open.
  process.exit(signal ? 128 + constants.signals[signal] : code);
}

async function start(program: string, args: string[]): Promise<ChildProcess> {
  // With Hookline's key the server could post events, or approve its own calls.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^HOOKLINE_/i.test(name)));
  try {
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    await once(child, 'spawn');
    // On Windows a missing program shows only now, when the shell that looked for it has ended.
    return child.on('error', (error) => {
      printNote(`hookline: ${error.message}`);
      process.exit(NOT_FOUND);
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === 'ENOENT' ? 'there is no such program; check its name and PATH' : message;
    throw new CommandError(
      `cannot start ${JSON.stringify(program)}: ${why}`,
      code === 'ENOENT' ? NOT_FOUND : CANNOT_RUN,
    );
  }
}

/** Resolves when the stream ends or breaks. */
async function read(stream: Readable, from: Side, relay: StdioRelay): Promise<void> {
  try {
    for await (const lines of splitLines(stream, MAX_LINE_BYTES)) {
      for (const { bytes } of lines) {
        if (!bytes) printNote(`hookline: left out a line of the ${from} that is longer than ${MAX_LINE_BYTES} bytes`);
        else if (bytes.some((byte) => byte > 0x20)) await relay.take(from, bytes);
      }
    }
  } catch (error) {
    if (error instanceof CommandError) printNote(error.format());
    else if (!(error as NodeJS.ErrnoException).code) throw error;
  }
}

function writeLine(stream: Writable, line: string): Promise<void> {
  return new Promise((resolve) => stream.write(`${line}\n`, () => resolve()));
}

function judgeWith(
  api: ApiClient,
  { name, session, user, customer }: McpOptions,
): (question: Question) => Promise<Judgement> {
  const instance = randomUUID();
  const named = { 'hookline-session': session, 'hookline-user': user, 'hookline-customer': customer };
  const extraHeaders = Object.fromEntries(
    Object.entries(named).map(([header, value]) => [header, value ? toHeaderBytes(value) : null]),
  );
  const { transport } = api;
  return async ({ from, message, request, signal, onWait }) => {
    const deadline = transport.deadline(JUDGE_TIMEOUT_MS, signal);
    try {
      const body = Json.of({ server: name, instance, from, message, request }).text;
      const response = await transport.open(
        { method: 'POST', route: '/v1/adapters/mcp', extraHeaders },
        deadline.signal,
        body,
      );
      if (response.headers.get('hookline-waiting')) {
        deadline.reset(APPROVAL_TIMEOUT_MS);
        onWait();
      }
      const answer = Json.parseSyntax(await transport.withNetworkErrors(response.text(), deadline.signal), Infinity);
      if (answer.get('judged')?.value !== true)
        throw new Error(`${api.url} answered, but not as Hookline does; check HOOKLINE_URL`);
      return { forward: answer.get('forward'), answer: answer.get('answer'), request: answer.get('request') };
    } catch (error) {
      throw error instanceof HooklineError ? api.toCommandError(error) : error;
    } finally {
      deadline.dispose();
    }
  };
}

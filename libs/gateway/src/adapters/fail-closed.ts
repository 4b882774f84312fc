import type { IncomingMessage } from 'node:http';
import { Json, type Problem, type ProblemCode } from '#contracts';
import type { Fallback } from '../http/problems.js';
import { NameScanner } from './name-scanner.js';
import { isBeforeTool, type Program } from './program.js';

const ABOUT_THE_KEY: ProblemCode[] = ['unauthorized', 'forbidden', 'tenant_required', 'not_found'];
const MAX_SCANNED_BYTES = 16 * 1024 * 1024;
const MAX_SCAN_MS = 5000;

/** A program goes ahead when its hook fails, so what cannot be judged before a tool is answered as a denial. */
export function failClosed(program: Program): (request: IncomingMessage) => Fallback {
  return (request) => {
    const eventName = watchEventName(request);
    return async (problem: Problem) => {
      if (ABOUT_THE_KEY.includes(problem.code)) return undefined;
      const name = (await eventName()) ?? program.strictestEvent;
      if (isBeforeTool(program.momentOf(name, Json.EMPTY_OBJECT))) {
        return program.answer(name, { blocked: `Hookline could not judge this call: ${problem.message}` });
      }
      // A mistake in the request will not pass by itself, so it is shown. An error stops nothing here.
      return problem.code === 'invalid_request' ? undefined : {};
    };
  };
}

/** Looks on while the body is read. What it returns also makes a refused body flow, as far as the name. */
function watchEventName(request: IncomingMessage): () => Promise<string | undefined> {
  const scanner = new NameScanner();
  let scanned = 0;
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  function scan(chunk: Buffer): void {
    if (scanned > MAX_SCANNED_BYTES) return;
    scanner.read(chunk);
    if ((scanned += chunk.length) > MAX_SCANNED_BYTES || scanner.name !== undefined) finish();
  }
  // Listening any sooner would start the flow before Fastify's reader is there.
  request.once('resume', () => request.on('data', scan));
  request.once('end', () => finish()).once('close', () => finish());
  return async () => {
    const timer = setTimeout(finish, MAX_SCAN_MS);
    request.resume();
    await finished;
    clearTimeout(timer);
    return scanner.name;
  };
}

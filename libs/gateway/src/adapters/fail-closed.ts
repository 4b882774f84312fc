import type { IncomingMessage } from 'node:http';
import { Json, type Problem, type ProblemCode } from '#contracts';
import type { Fallback } from '../infra/index.js';
import type { KeyHolder } from '../tenancy/index.js';
import { OutlineScanner } from './outline-scanner.js';
import { isBeforeTool, type Moment, type Program } from './program.js';
import { textAt } from './text-at.js';

const ABOUT_THE_KEY: ProblemCode[] = ['unauthorized', 'forbidden', 'tenant_required', 'not_found'];
const MAX_SCANNED_BYTES = 16 * 1024 * 1024;
const MAX_SCAN_MS = 5000;

/** A program goes ahead when its hook fails, so what cannot be judged is answered as a block. */
export function failClosed(program: Program): (request: IncomingMessage) => Fallback {
  return (request) => {
    const scan = watchBody(request);
    return async (problem: Problem, caller: KeyHolder | undefined) => {
      if (ABOUT_THE_KEY.includes(problem.code)) return undefined;
      const { outline, isWhole } = await scan(
        ({ hook_event_name: name }) => typeof name === 'string' && isBeforeTool(program.momentOf(name, Json.NULL)),
      );
      const body = Json.of(outline);
      const name = textAt(body, 'hook_event_name') || program.strictestEvent;
      const moment = program.momentOf(name, body);
      if (mustBeJudged(moment, caller)) {
        const blocked = `Hookline could not judge this ${subjectOf(moment)}: ${problem.message}`;
        return program.answer(name, { blocked }, isWhole ? body : Json.EMPTY_OBJECT);
      }
      // A mistake in the request will not pass by itself, so it is shown. An error stops nothing here.
      return problem.code === 'invalid_request' ? undefined : {};
    };
  };
}

/** Text that no blocking hook would have seen has gone round none. With no caller, that cannot be known. */
function mustBeJudged(moment: Moment, caller: KeyHolder | undefined): boolean {
  if (isBeforeTool(moment)) return true;
  if (!moment.heeds || moment.isTooLate) return false;
  const types = [moment.type];
  if (moment.type === 'message.receive') types.push('message.generate');
  if (moment.listsResults) types.push('tool.post_execute');
  return !caller || types.some((type) => caller.config.hooksFor(type).blocking.some(({ shadow }) => !shadow));
}

function subjectOf(moment: Moment): string {
  if (isBeforeTool(moment)) return 'call';
  if (moment.type === 'tool.post_execute' || moment.listsResults) return 'output';
  return moment.type.startsWith('message.') ? 'message' : 'event';
}

type Scan = (isEnough: (outline: OutlineScanner['outline']) => boolean) => Promise<OutlineScanner>;

/** Looks on while the body is read. What it returns scans that, and makes a refused body flow for the rest. */
function watchBody(request: IncomingMessage): Scan {
  const unread: Buffer[] = [];
  let take = (chunk: Buffer): void => void unread.push(chunk);
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  // Listening any sooner would start the flow before Fastify's reader is there.
  request.once('resume', () => request.on('data', (chunk: Buffer) => take(chunk)));
  request.once('end', () => finish()).once('close', () => finish());
  return async (isEnough) => {
    const scanner = new OutlineScanner();
    let room = MAX_SCANNED_BYTES;
    take = (chunk) => {
      if (room < 0) return;
      scanner.read(chunk);
      room = isEnough(scanner.outline) ? -1 : room - chunk.length;
      if (room < 0) finish();
    };
    for (const chunk of unread.splice(0)) take(chunk);
    const timer = setTimeout(finish, MAX_SCAN_MS);
    request.resume();
    await finished;
    clearTimeout(timer);
    return scanner;
  };
}

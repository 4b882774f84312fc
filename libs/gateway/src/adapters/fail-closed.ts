import type { IncomingMessage } from 'node:http';
import { Json, type Problem, type ProblemCode } from '#contracts';
import type { Fallback } from '../infra/index.js';
import type { KeyHolder } from '../tenancy/index.js';
import { type Adapter, ADAPTER_HEADER, type EventMapping, isPreToolEvent } from './adapter.js';
import { OutlineScanner } from './outline-scanner.js';
import { textAt } from './tool-call.js';

const AUTH_PROBLEMS: ProblemCode[] = ['unauthorized', 'forbidden', 'tenant_required', 'not_found'];
const MAX_SCANNED_BYTES = 16 * 1024 * 1024;
const MAX_SCAN_MS = 5000;

/**
 * Coding agents fail open: they go ahead when their hook returns an error. So when a request fails, this answers 200
 * with a block instead. The form of a block depends on the event, whose name is looked for in the raw body.
 */
export function failClosed(adapter: Adapter): (request: IncomingMessage) => Fallback {
  return (request) => {
    const { scan, stop } = watchBody(request);
    return async (problem: Problem, caller: KeyHolder | undefined, reply) => {
      if (AUTH_PROBLEMS.includes(problem.code)) {
        // The rest of the body is still read, and no limit on its size has been checked.
        stop();
        return undefined;
      }
      const { outline, isWhole } = await scan(
        ({ hook_event_name: name }) => typeof name === 'string' && isPreToolEvent(adapter.mapEvent(name, Json.NULL)),
      );
      reply.header(ADAPTER_HEADER, adapter.name);
      const body = Json.of(outline);
      const name = textAt(body, 'hook_event_name') || adapter.fallbackEvent;
      const mapping = adapter.mapEvent(name, body);
      if (needsVerdict(mapping, caller)) {
        const blocked = `Hookline could not judge this ${subjectOf(mapping)}: ${problem.message}`;
        return adapter.answer(name, { blocked }, isWhole ? body : Json.EMPTY_OBJECT);
      }
      // This event need not be blocked. An invalid request is still reported, since it would go on failing unnoticed.
      return problem.code === 'invalid_request' ? undefined : {};
    };
  };
}

/**
 * Whether the event must be blocked for lack of a verdict. Text may pass if no blocking hook would have seen it anyway.
 * Without a caller the hooks are unknown, so it may not.
 */
function needsVerdict(mapping: EventMapping, caller: KeyHolder | undefined): boolean {
  if (isPreToolEvent(mapping)) return true;
  if (!mapping.canBlock || mapping.isAlreadyShown) return false;
  const types = [mapping.type];
  if (mapping.type === 'message.receive') types.push('message.generate');
  if (mapping.isResultBatch) types.push('tool.post_execute');
  return !caller || types.some((type) => caller.config.hooksFor(type).blocking.some(({ shadow }) => !shadow));
}

function subjectOf(mapping: EventMapping): string {
  if (isPreToolEvent(mapping)) return 'call';
  if (mapping.type === 'tool.post_execute' || mapping.isResultBatch) return 'output';
  return mapping.type.startsWith('message.') ? 'message' : 'event';
}

interface BodyWatcher {
  /** Scans the chunks so far, and then reads the rest of a body that Fastify has refused. */
  scan: (isEnough: (outline: OutlineScanner['outline']) => boolean) => Promise<OutlineScanner>;
  stop: () => void;
}

/** Collects the body's chunks while Fastify reads them. */
function watchBody(request: IncomingMessage): BodyWatcher {
  const unread: Buffer[] = [];
  let take = (chunk: Buffer): void => void unread.push(chunk);
  const onData = (chunk: Buffer): void => take(chunk);
  const listen = (): void => void request.on('data', onData);
  // Listening any sooner would start the flow before Fastify's reader is there.
  request.once('resume', listen);
  const stop = (): void => void request.off('resume', listen).off('data', onData);
  const scan: BodyWatcher['scan'] = async (isEnough) => {
    const scanner = new OutlineScanner();
    let finish!: () => void;
    const finished = new Promise<void>((resolve) => (finish = resolve));
    if (request.readableEnded || request.destroyed) finish();
    else request.once('end', finish).once('close', finish);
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
  return { scan, stop };
}

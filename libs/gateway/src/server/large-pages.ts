// Sends a large page in pieces. Joining and encoding megabytes in one step would hold the event loop, and copy them twice.
//
// Before the page is serialised its items are set aside, so that Fastify's other steps see an empty page. The last step
// puts them back, as a stream.

import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FastifyInstance, FastifyRequest, onSendHookHandler, preSerializationHookHandler } from 'fastify';
import { Json, stringify } from '#contracts';
import { shownTo } from '../tenancy/index.js';

const PIECE_LENGTH = 256 * 1024;
const [OPEN, CLOSE] = ['{"items":[', ']}'];

const setAside = new WeakMap<FastifyRequest, string[]>();

export function streamLargePages(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (route.method !== 'GET') return;
    route.preSerialization = [route.preSerialization ?? []].flat().concat(setItemsAside);
    route.onSend = [route.onSend ?? []].flat().concat(putItemsBack);
  });
}

const setItemsAside: preSerializationHookHandler = (request, _, payload, done) => {
  const { items, ...rest } = payload as { items?: unknown };
  if (!Array.isArray(items)) return done(null, payload);
  const texts = items.map((item) => stringify(item));
  const isLarge = lengthOf(texts) > PIECE_LENGTH;
  if (isLarge) setAside.set(request, texts);
  done(null, { items: isLarge ? [] : Json.trusted(`[${texts.join()}]`), ...rest });
};

const putItemsBack: onSendHookHandler = (request, _, payload, done) => {
  const texts = setAside.get(request);
  setAside.delete(request);
  if (!texts || !String(payload).startsWith(OPEN)) return done(null, payload);
  request.turn?.setUnsent(lengthOf(texts));
  done(null, Readable.from(pieces(request, texts, String(payload).slice(OPEN.length)), { objectMode: false }));
};

async function* pieces({ caller }: FastifyRequest, texts: string[], ending: string): AsyncGenerator<string> {
  for (let separator = OPEN; texts.length > 0; separator = ',') {
    let length = 0;
    const last = texts.findIndex((text) => (length += text.length) > PIECE_LENGTH);
    const page = OPEN + texts.splice(0, last + 1 || texts.length).join() + CLOSE;
    yield separator;
    yield shownTo(caller, page).slice(OPEN.length, -CLOSE.length);
    await nextTurn();
  }
  yield ending;
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, { length }) => sum + length, 0);
}

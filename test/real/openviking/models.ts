// OpenViking's own two models, as an OpenAI-compatible server that always answers the same way.

import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { lessonsOf, wordsOf } from '../../support/openviking-extraction.js';

export const DIMENSIONS = 1024;

/** Texts are close if they share words. The first dimension keeps a text with no words from being all zeros. */
function embed(text: string): number[] {
  const vector = Array<number>(DIMENSIONS).fill(0).with(0, 0.01);
  for (const word of wordsOf(text)) vector[1 + (hash('sha256', word, 'buffer').readUInt32BE() % (DIMENSIONS - 1))] = 1;
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** The program in OpenViking's memory language that stores what the conversation in this prompt teaches. */
function extract(prompt: string): string {
  const said = [...prompt.matchAll(/^\[(\d+)\]\[user\]\[(.+?)\]: (.*)$/gm)].map(([, index, peer, text]) => ({
    index: index!,
    peer: peer === 'user' ? undefined : peer,
    text: text!,
  }));
  const calls = lessonsOf(said).map(({ kind, text, about }) => {
    const name = hash('sha256', text).slice(0, 12);
    const [method, fields] = {
      profile: ['set_profile', { content: text, peer_id: about }] as const,
      preference: ['create_preferences', { user: 'user', topic: name, content: text, peer_id: about }] as const,
      event: [
        'create_events',
        { event_name: name, goal: name, summary: text, ranges: `0-${said.at(-1)!.index}` },
      ] as const,
    }[kind];
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    return `sdk.${method}(${given.map(([field, value]) => `${field}=${JSON.stringify(value)}`).join(', ')})`;
  });
  return [...calls, 'sdk.commit()'].join('\n');
}

export async function startModels() {
  async function serve(request: IncomingMessage, response: ServerResponse) {
    const reply = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (!request.url!.startsWith('/v1/')) {
      models.strays.push(request.url!);
      return reply(403, {});
    }
    const { model, input, messages } = (await json(request)) as any;
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    if (models.refusing === (input ? 'embeddings' : 'extraction')) return reply(401, { error: { message: 'bad key' } });
    if (input) {
      const data = [input].flat().map((text, index) => ({ object: 'embedding', index, embedding: embed(text) }));
      return reply(200, { object: 'list', model, data, usage });
    }
    await models.held;
    const prompt = messages
      .map(({ content }: any) => content)
      .find((text: any) => String(text).startsWith('## Conversation History'));
    const message = { role: 'assistant', content: extract(prompt ?? '') };
    return reply(200, {
      object: 'chat.completion',
      model,
      choices: [{ index: 0, message, finish_reason: 'stop' }],
      usage,
    });
  }
  const server = createServer((request, response) => void serve(request, response));
  server.on('connect', ({ url }, socket) => {
    models.strays.push(url!);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const models = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** This is also OpenViking's HTTP proxy, which forwards nothing: here are the other hosts that it asked for. */
    strays: [] as string[],
    /** The model whose key is refused. */
    refusing: undefined as 'embeddings' | 'extraction' | undefined,
    /** Extraction waits for this. */
    held: undefined as Promise<void> | undefined,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return models;
}

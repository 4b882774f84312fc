// What has left Hookline: to the stand-ins, in answers to the ways' own requests, and to whoever runs it.

import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import type { startCollector } from '../../support/collector.js';
import { rawRequest } from '../../support/tenant.js';
import type { KeyName, Scene } from '../scene.js';
import type { Audience, Place } from './place.js';

type Collector = Awaited<ReturnType<typeof startCollector>>;

function place(name: string, audience: Audience, seen: unknown): Place {
  return { name, audience, text: JSON.stringify(seen) };
}

export function sentOut({ outside, visits, spoken, devices }: Scene): Place[] {
  const asked = ({ requests }: { requests: { body: unknown }[] }) => requests.map(({ body }) => body);
  const calls = devices.map((device) => device.received('call'));
  return [
    place("the agents' model", "run's model", asked(outside.model)),
    place("the proxy's model", "run's model", asked(outside.proxied)),
    place("the proxy's count of tokens", "run's model", asked({ requests: outside.proxied.counted })),
    place("the proxy's embedding service", "run's model", outside.proxied.embedded),
    place("a blocking hook's model", 'blocking hook', asked(outside.judge)),
    place('the model of async and sync hooks', 'receiver', asked(outside.analyst)),
    place('the embedding service', 'receiver', outside.services.embedded),
    place('the speech service', 'tool', spoken),
    place('OpenViking, asked by a blocking hook', 'blocking hook', asked(outside.recall)),
    place('OpenViking, fed by an async hook', 'receiver', asked(outside.archive)),
    place('a blocking receiver', 'blocking hook', asked(outside.blocking)),
    place('a sync receiver', 'receiver', asked(outside.sync)),
    place('an async receiver', 'receiver', asked(outside.async)),
    place("a customer's endpoint", 'customer', asked(outside.endpoint)),
    place('HTTP tools and commands', 'tool', asked(outside.tools)),
    place('the MCP server', 'tool', asked(outside.mcp)),
    place('the MCP server behind the proxy', 'tool', [asked(outside.proxiedMcp), outside.proxiedMcp.headers]),
    place('the site that web_fetch reads', 'tool', visits),
    place('devices', 'tool', calls),
    place('Telegram', 'chat', outside.telegram.calls),
    place('OneBot', 'chat', outside.oneBot.calls),
  ];
}

export function answers({ exchanges }: Scene): Place[] {
  const named = (key: KeyName, method: string, path: string) =>
    `the answer to ${method} ${path.replace(/\?.*/, '').replace(/[a-z]+_\w{26}/, '{id}')} as the ${key}`;
  return exchanges.map(({ key, method, path, answer }) => ({
    name: named(key, method, path),
    audience: key,
    text: answer,
  }));
}

/** Logs and spans are sent on in batches, so a last request shows when the earlier ones have arrived. */
export async function telemetry({ gateway, tenant }: Scene, collector: Collector): Promise<Place[]> {
  const traceId = randomBytes(16).toString('hex');
  const traceparent = `00-${traceId}-${traceId.slice(16)}-01`;
  const { headers } = await tenant.request('POST', '/v1/events?dryRun=true', { type: 'last.one' }, { traceparent });
  const log = () => gateway.processes.map((each) => each.output()).join('\n');
  await expect.poll(() => log().includes(headers.get('x-request-id')!)).toBe(true);
  await expect.poll(() => collector.spans.some((span) => span.traceId === traceId)).toBe(true);
  const authorization = `Bearer ${gateway.adminKey}`;
  const metrics = await rawRequest(`${gateway.url}/metrics`, 'GET', undefined, { authorization });
  expect(metrics.text).toContain('hookline_events_total');
  return [
    { name: 'the log', audience: 'operator', text: log() },
    { name: 'the metrics', audience: 'operator', text: metrics.text },
    { name: 'the traces', audience: 'operator', text: collector.bodies.map(({ bytes }) => bytes).join('\n') },
  ];
}

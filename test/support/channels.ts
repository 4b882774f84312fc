import { expect } from 'vitest';
import type { Tenant } from './tenant.js';

let channels = 0;

/** A channel whose rate limit is out of a test's way. */
export async function addChannel(tenant: Tenant, kind: string, config: object, more: object = {}) {
  async function save(method: string, path: string, body: object) {
    const answer = await tenant.request(method, path, body);
    if (answer.status >= 300) throw new Error(`${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }
  const made = await save('POST', '/v1/channels', {
    name: `channel-${++channels}`,
    kind,
    config,
    rateLimit: 500,
    ...more,
  });
  const path = `/v1/channels/${made.id}`;
  const state = async () => (await tenant.request('GET', path)).body.state;
  return {
    id: made.id as string,
    hookId: made.hookId as string,
    path,
    reportPath: made.state.path as string,
    state,
    change: (body: object) => save('PATCH', path, body),
    connected: () => expect.poll(state).toMatchObject({ connected: true }),
    /** Oldest first. */
    deliveries: async () => (await tenant.deliveries({ hookId: made.hookId })).toReversed(),
  };
}

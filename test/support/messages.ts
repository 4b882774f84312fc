import { type Script, startModelStandIn } from './model-stand-in.js';
import type { Tenant } from './tenant.js';

/** The events of a message that gets a reply. */
export const STAGES = ['receive', 'generate', 'send', 'sent', 'generate', 'complete'].map((name) => `message.${name}`);

/** A tenant's side of a chat, in the session `chat` unless another is named. */
export function chatOf(tenant: Tenant) {
  async function call(method: string, path: string, body?: object) {
    const answer = await tenant.request(method, path, body);
    if (answer.status >= 300) throw new Error(`${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }
  const events = async (sessionKey = 'chat'): Promise<any[]> =>
    (await call('GET', `/v1/sessions/${sessionKey}/events?limit=1000`)).items;
  return {
    tenant,
    events,
    types: async (sessionKey?: string) => (await events(sessionKey)).map(({ type }) => type),
    get: (path: string) => call('GET', path),
    say: (content: string, more: object = {}, wait = 60) =>
      call('POST', `/v1/messages?wait=${wait}`, { sessionKey: 'chat', content, ...more }),
    ended: (id: string) => call('GET', `/v1/messages/${id}?wait=60`),
    rule: (type: string, config: object, filter?: string) =>
      tenant.addHook({ kind: 'rule', events: [type], config, filter }),
    /** An agent named `bot`. */
    async addAgent(script: Script) {
      const model = await startModelStandIn(script);
      await call('POST', '/v1/connections', model.connection('openai', 'model'));
      await call('POST', '/v1/agents', { name: 'bot', connection: 'model', model: model.model });
      return model;
    },
  };
}

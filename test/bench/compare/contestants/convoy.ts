import { freePort } from '../../../support/ports.js';
import { EVENT_TYPE } from '../../sender.js';
import { callApi } from '../../stage.js';
import type { Gateway } from '../contestant.js';
import { headerReader, hmac } from '../signatures.js';
import { definePeer, randomName, requiredVariable } from './peer.js';

const signatureOf = headerReader('x-convoy-signature');

/** A tenant is an owner of endpoints in one project, and a hook is an endpoint with a subscription. */
function gatewayAt(serverUrl: string, eventsUrl: string, projectId: string, apiKey: string): Gateway {
  const project = `/api/v1/projects/${projectId}`;
  const create = async (what: string, body: object) =>
    (await callApi(apiKey, 'POST', `${serverUrl}${project}/${what}`, { name: randomName(), ...body })).data;
  return {
    url: eventsUrl,
    envelope: ({ account }, data) => ({
      path: `${project}/events/fanout`,
      body: `{"owner_id":"${account.id}","event_type":"${EVENT_TYPE}","data":${data}}`,
    }),
    async addTenant() {
      const id = randomName();
      return {
        id,
        apiKey,
        async addHook(url) {
          const secret = randomName();
          const { uid } = await create('endpoints', { url, secret, owner_id: id, advanced_signatures: false });
          await create('subscriptions', { endpoint_id: uid });
          return (head, body) => signatureOf(head) === hmac(secret, body, 'hex');
        },
      };
    },
  };
}

export const convoy = definePeer({
  name: 'Convoy',
  brokers: ['Redis'],
  listensEverywhere: true,
  connect: (url) => gatewayAt(url, url, requiredVariable('CONVOY_PROJECT_ID'), requiredVariable('CONVOY_API_KEY')),
  async start(command, { databaseUrl, brokers }) {
    const [serverPort, agentPort] = [await freePort(), await freePort()];
    const [serverUrl, agentUrl] = [`http://127.0.0.1:${serverPort}`, `http://127.0.0.1:${agentPort}`];
    const env = {
      PORT: `${serverPort}`,
      AGENT_PORT: `${agentPort}`,
      CONVOY_DB_DSN: databaseUrl,
      CONVOY_DB_MAX_OPEN_CONN: '20',
      CONVOY_DB_MAX_IDLE_CONN: '20',
      CONVOY_REDIS_HOST: '127.0.0.1',
      CONVOY_REDIS_PORT: new URL(brokers.Redis!.url).port,
      CONVOY_JWT_SECRET: randomName(),
      CONVOY_JWT_REFRESH_SECRET: randomName(),
      CONVOY_ANALYTICS_ENABLED: 'false',
    };
    await command.run(['migrate', 'up'], env);
    const printed = await command.run(['bootstrap', '--email', 'bench@example.com', '--with-api-key'], env);
    const owner = JSON.parse(/^\{\n[^]*?^\}/m.exec(printed)![0]);
    await command.serve(['server'], env, `${serverUrl}/healthz`);
    const projects = `${serverUrl}/api/v1/projects?orgID=${owner.organisation_id}`;
    const { data } = await callApi(owner.api_key, 'POST', projects, { name: 'bench', type: 'outgoing' });
    await command.serve(['agent'], env, `${agentUrl}/healthz`);
    return gatewayAt(serverUrl, agentUrl, data.project.uid, data.api_key.key);
  },
});

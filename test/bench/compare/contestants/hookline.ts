import { randomBytes } from 'node:crypto';
import type { NewCustomer } from '../../customers.js';
import { hooklineSettings, startProduct, startProgram, typeScriptCommand } from '../../product.js';
import { customerEnvelope, seedCustomers } from '../../seed-customers.js';
import { EVENT_TYPE } from '../../sender.js';
import { callApi } from '../../stage.js';
import type { Contestant, Gateway, Sender } from '../contestant.js';
import { standardSignature } from '../signatures.js';

/** Hookline's API, which the two designs speak too. */
function gatewayAt(url: string, adminKey = ''): Gateway {
  let hookCount = 0;
  return {
    url,
    async addTenant() {
      const tenant = { name: 'bench', eventsPerSecond: 1e6 };
      const { id, apiKey } = await callApi(adminKey, 'POST', `${url}/v1/tenants`, tenant);
      return {
        id,
        apiKey,
        async addHook(hookUrl, mode) {
          const name = `hook-${++hookCount}`;
          const hook = { name, kind: 'http', mode, events: [EVENT_TYPE], ordered: false, config: { url: hookUrl } };
          return standardSignature((await callApi(apiKey, 'POST', `${url}/v1/hooks`, hook)).secret);
        },
      };
    },
  };
}

export function hookline(command: string[], queue: 'redis' | 'postgres', split: boolean): Contestant {
  return {
    hasBlockingHooks: true,
    brokers: queue === 'redis' ? ['Redis'] : [],
    async start(trial) {
      const adminKey = randomBytes(24).toString('hex');
      const env = hooklineSettings(trial.databaseUrl, trial.brokers.Redis?.url, adminKey);
      for (const service of split ? ['api', 'hook-worker'] : [undefined]) {
        trial.processes.push(await startProduct(service, env, command));
      }
      const gateway = gatewayAt(trial.processes[0]!.url, adminKey);
      async function addSender(): Promise<Sender> {
        const { id, apiKey } = await gateway.addTenant();
        await callApi(apiKey, 'PUT', `${gateway.url}/v1/event-types/${EVENT_TYPE}`, {});
        const addCustomers = (all: NewCustomer[]) => seedCustomers(trial.databaseUrl, env.HOOKLINE_SECRET_KEY, id, all);
        return { apiKey, envelope: customerEnvelope, addCustomers };
      }
      return { ...gateway, addSender };
    },
  };
}

export function design(name: 'textbook' | 'relay'): Contestant {
  const command = typeScriptCommand(`test/bench/compare/designs/${name}.ts`);
  return {
    hasBlockingHooks: true,
    brokers: name === 'textbook' ? ['Redis'] : [],
    async start(trial) {
      const env = { DATABASE_URL: trial.databaseUrl, REDIS_URL: trial.brokers.Redis?.url };
      trial.processes.push(await startProgram({ name, command, env }));
      return gatewayAt(trial.processes[0]!.url);
    },
  };
}

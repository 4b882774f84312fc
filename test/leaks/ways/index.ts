import { CHAT_WAYS } from './chat.js';
import { CUSTOMER_WAYS } from './customers.js';
import { EVENT_WAYS } from './events.js';
import { HOOK_WAYS } from './hooks.js';
import { LITELLM_WAYS } from './litellm.js';
import { MCP_WAYS } from './mcp.js';
import { PROXY_WAYS } from './proxy.js';
import { RUN_WAYS } from './runs.js';

export { stageOf, type Way } from './way.js';

export const WAYS = [
  ...EVENT_WAYS,
  ...HOOK_WAYS,
  ...RUN_WAYS,
  ...CHAT_WAYS,
  ...CUSTOMER_WAYS,
  ...MCP_WAYS,
  ...LITELLM_WAYS,
  ...PROXY_WAYS,
];

function because(reason: string, ...routes: string[]) {
  return routes.map((route) => [route, reason] as const);
}

function resources(...names: string[]) {
  return names.flatMap((name) => [`POST /v1/${name}`, `PATCH /v1/${name}/{id}`]);
}

/** Routes that take a body and are no way in. Every other one must be sent a marker by one of the ways. */
export const NO_WAY_IN = new Map([
  ...because(
    'configuration, which its author writes and reads back',
    ...resources('hooks', 'agents', 'tools', 'commands', 'connections', 'channels', 'keys', 'tenants'),
    'PATCH /v1/settings',
    'PATCH /v1/portal',
    'PUT /v1/chain',
    'PUT /v1/event-types/{name}',
    'POST /v1/event-types/import',
    'PUT /v1/customers/{id}',
    'POST /v1/customers/{id}/endpoints',
    'PATCH /v1/customers/{id}/endpoints/{endpointId}',
  ),
  ...because(
    'configuration: the name that a person gives to a device or its key',
    'POST /v1/devices/pairings',
    'POST /v1/devices/pair',
    'PATCH /v1/devices/{id}',
  ),
  ...because('a draft of configuration, which is not kept', 'POST /v1/backtests', 'POST /v1/hooks/filter-preview'),
  ...because(
    'it takes no free text',
    'POST /v1/hooks/{id}/rotate-secret',
    'POST /v1/hooks/{id}/replay',
    ...['rotate-secret', 'test', 'replay', 'retry'].map(
      (action) => `POST /v1/customers/{id}/endpoints/{endpointId}/${action}`,
    ),
    'POST /v1/customers/{id}/portal-links',
    'POST /v1/deliveries/retry',
    'POST /v1/agents/{id}/warm',
    'POST /v1/sign-in',
  ),
]);

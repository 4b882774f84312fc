import type { ApiOptions } from '../api/api-command.js';
import { type Api, refusedWith } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';

export interface RunOptions extends ApiOptions {
  agent?: string;
  session?: string;
  mode: string;
  user?: string;
  device?: string;
  json?: boolean;
}

const AGENTS_NAMED = 20;

/** Gives the run's id. */
export async function startRun(
  api: Api,
  input: string,
  { agent, session, mode, user, device }: RunOptions,
): Promise<string> {
  if (!input.trim()) throw new Failure('the task is empty; say what the agent should do');
  const metadata = user === undefined ? undefined : { userId: user };
  const body = { agent: agent ?? (await onlyAgent(api)), input, sessionKey: session, mode, metadata, deviceId: device };
  return (await api.post('/v1/runs', body)).id;
}

async function onlyAgent(api: Api): Promise<string> {
  const { items, nextCursor } = await api
    .get('/v1/agents', { query: { limit: AGENTS_NAMED } })
    .catch((error: unknown) => {
      if (!refusedWith(error, 403)) throw error;
      throw new Failure('this key may not list agents; name one with --agent', EXIT.access);
    });
  const [first, second] = items;
  if (!first) throw new Failure('there is no agent yet; make one with POST /v1/agents');
  if (!second) return first.name;
  const names = items.map(({ name }) => JSON.stringify(name)).join(', ');
  throw new Failure(`there are several agents; choose with --agent: ${names}${nextCursor ? ', …' : ''}`);
}

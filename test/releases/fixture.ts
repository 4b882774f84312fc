import { join } from 'node:path';
import { packageRoot } from '../../libs/platform/src/local/package-root.js';
import { rawRequest } from '../support/tenant.js';

export const FIXTURES = join(packageRoot(), 'test/releases/fixtures');
export const SECRET_KEY = 'the secret key of every release fixture';
/** Digits and an order of keys that parsing would not keep. */
export const EXACT_DATA = '{"ledger":9007199254740993,"price":1.10,"2":"张三 \\u0000"}';

/** A fixture's `contents.json.gz`: what its release said that the database holds. The keys open nothing else. */
export interface Contents {
  apiKey: string;
  hookSecret: string;
  toolSecret: string;
  /** The address that its hooks, tool and connection have. */
  outside: string;
  /** Where a follower of events stood. */
  cursor: string;
  runId: string;
  messageId: string;
  device: { id: string; apiKey: string; installationId: string };
  /** By path. */
  answers: Record<string, unknown>;
}

/** Calls that must succeed. Untyped, since they go to older releases too. */
export function callerOf(url: string, apiKey: string) {
  async function call(method: string, path: string, body?: unknown) {
    const answer = await rawRequest(url + path, method, body, { authorization: `Bearer ${apiKey}` });
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }
  return {
    get: (path: string) => call('GET', path),
    post: (path: string, body: unknown) => call('POST', path, body),
    patch: (path: string, body: unknown) => call('PATCH', path, body),
  };
}

export type Caller = ReturnType<typeof callerOf>;

// What the routes show. They come from the OpenAPI document, and the ids for `/things/{id}` from `GET /things`.

import { fillPath, listOf, parametersOf } from '../../support/paths.js';
import { rawRequest } from '../../support/tenant.js';
import { type KeyName, type Scene, SCOPES, USER } from '../scene.js';
import type { Place } from './place.js';

export interface Operation {
  method: string;
  path: string;
  /** `GET /v1/runs/{id}` */
  route: string;
  scopes: string[];
  forPortals: boolean;
  takesBody: boolean;
  maxLimit?: number;
}

/** For lists that need a query, or show more with one. */
const QUERIES: Record<string, string[]> = {
  '/v1/events': ['', 'type=hookline.*', `userId=${USER}`],
  '/v1/events/follow': ['cursor=0&type=*,hookline.*'],
  '/v1/chain': ['type=order.placed'],
};

/** The bodies for the POST routes that only read. */
const SEARCHES: Record<string, object> = {
  '/v1/hooks/filter-preview': { events: ['*'], filter: 'int(data.amount) > 100' },
  '/v1/memories/search': { userId: USER, query: 'pay with', limit: 50 },
  '/v1/backtests': { hook: { name: 'draft', kind: 'rule', events: ['*'], config: { metadata: { seen: true } } } },
};

/** These lists are read whole, but hold hundreds that are alike. One of each sort is also read by its id. */
const SORT_OF: Record<string, (item: any) => string> = {
  '/v1/events': ({ type, verdict, actor }) => `${type} ${verdict} ${actor.type}`,
  '/v1/deliveries': ({ hookId, status }) => `${hookId} ${status}`,
};

const AT_ONCE = 8;

/** A key of the tenant, the admin key, or a portal token. */
type Reader = KeyName | 'admin' | 'customer';

export async function operationsOf(url: string): Promise<Operation[]> {
  const { paths } = (await rawRequest(`${url}/openapi.json`, 'GET')).body;
  return Object.entries<Record<string, any>>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      route: `${method.toUpperCase()} ${path}`,
      scopes: operation['x-scopes'] ?? [],
      forPortals: operation['x-portal'] !== undefined,
      takesBody: operation.requestBody !== undefined,
      maxLimit: operation.parameters?.find(({ name }: any) => name === 'limit')?.schema.maximum,
    })),
  );
}

/** Reads every route with every key that may. It remembers ids, so that it asks for erased things too. */
export class RouteReader {
  /** Routes that have answered with a 200. */
  readonly answered = new Set<string>();
  /** By the path of their list, and then by their sort. */
  private readonly listed = new Map<string, Map<string, { id?: string; name?: string; status?: string }>>();
  private readonly reads: Operation[];

  constructor(
    private readonly scene: Scene,
    operations: Operation[],
  ) {
    // What a proxy's route shows is the provider's, not anything that Hookline keeps.
    this.reads = operations
      .filter(({ path }) => !path.startsWith('/v1/proxy/'))
      .filter(({ method, path }) => method === 'GET' || (method === 'POST' && path in SEARCHES));
  }

  get unanswered() {
    return this.reads.map(({ route }) => route).filter((route) => !this.answered.has(route));
  }

  /** Learns the ids of what there is, before it is erased. */
  async remember() {
    const hasItems = ({ path }: Operation) => this.reads.some((other) => other.path.startsWith(`${path}/{`));
    await this.readByDepth(this.reads.filter(hasItems));
  }

  readAll(): Promise<Place[]> {
    return this.readByDepth(this.reads);
  }

  /** Paths with fewer parameters first, since their lists give the ids for the others. */
  private async readByDepth(operations: Operation[]): Promise<Place[]> {
    const places: Place[] = [];
    for (const depth of [0, 1, 2]) {
      const targets = operations
        .filter(({ path }) => parametersOf(path).length === depth)
        .flatMap((operation) =>
          this.itemsFor(operation.path).map(({ ids, waits }): [Operation, string, boolean] => [
            operation,
            fillPath(operation.path, ids),
            waits,
          ]),
        );
      places.push(...(await this.readEach(targets)));
    }
    return places;
  }

  private itemsFor(path: string): { ids: string[]; waits: boolean }[] {
    if (!path.includes('{')) return [{ ids: [], waits: false }];
    return this.itemsFor(listOf(path)).flatMap(({ ids }) =>
      Array.from(this.listed.get(fillPath(listOf(path), ids))?.values() ?? [], ({ id, name, status }) => ({
        ids: [...ids, id ?? name!],
        waits: status === 'waiting',
      })),
    );
  }

  private async readEach(targets: [Operation, string, boolean?][]) {
    const places: Place[] = [];
    const queue = targets.values();
    const work = async () => {
      for (const [operation, path, waits] of queue) {
        for (const key of this.keysFor(operation)) {
          const text = await this.read(operation, path, key, waits);
          places.push({ name: `${operation.route} as the ${key}`, audience: key === 'admin' ? 'operator' : key, text });
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    return places;
  }

  private keysFor({ scopes, forPortals }: Operation): Reader[] {
    if (scopes.includes('admin')) return ['admin'];
    const names = Object.keys(SCOPES) as KeyName[];
    const keys = names.filter((name) => scopes.length === 0 || SCOPES[name].some((scope) => scopes.includes(scope)));
    return forPortals ? [...keys, 'customer'] : keys;
  }

  private async read(operation: Operation, path: string, key: Reader, waits = false) {
    const { gateway, keys, portalToken } = this.scene;
    const authorization = `Bearer ${{ ...keys, admin: gateway.adminKey, customer: portalToken }[key]}`;
    const headers = { authorization, 'content-type': 'application/json', 'hookline-dashboard': '1' };
    const body = operation.method === 'POST' ? JSON.stringify(SEARCHES[path]) : undefined;
    const texts: string[] = [];
    for (const given of QUERIES[path] ?? ['']) {
      const query = new URLSearchParams(given);
      if (operation.maxLimit) query.set('limit', `${operation.maxLimit}`);
      for (;;) {
        const response = await fetch(`${gateway.url}${path}?${query.toString()}`, {
          method: operation.method,
          headers,
          body,
        });
        if (response.status >= 500 || response.status === 429)
          throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
        if (response.status === 200) this.answered.add(operation.route);
        const text = waits ? await untilWaiting(response) : await response.text();
        texts.push(text, joinStreamedText(text));
        if (!operation.maxLimit || !response.ok) break;
        const { items = [], nextCursor, caughtUp } = JSON.parse(text);
        const known = this.listed.get(path) ?? new Map();
        for (const item of items) known.set(SORT_OF[path]?.(item) ?? item.id ?? item.name, item);
        this.listed.set(path, known);
        if (!nextCursor || caughtUp) break;
        query.set('cursor', nextCursor);
      }
    }
    return texts.join('\n');
  }
}

/** The stream of a run that waits does not end. */
async function untilWaiting(response: Response) {
  if (!response.headers.get('content-type')?.includes('event-stream')) return response.text();
  let text = '';
  for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
    text += piece;
    if (text.includes('"status":"waiting"')) break;
  }
  return text;
}

/** A marker may be split over the events of a run's stream. */
function joinStreamedText(stream: string) {
  const pieces = stream.matchAll(/^event: (?:text|thinking)\ndata: (.*)$/gm);
  return Array.from(pieces, ([, data]) => JSON.parse(data!).text).join('');
}

import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { beforeAll, expect, test } from 'vitest';
import { avoidMidnight } from '../../support/clock.js';
import { OWN_GATEWAY, useGateway } from '../../support/gateway.js';
import { fillPath, parametersOf } from '../../support/paths.js';
import {
  FIXTURES,
  furnish,
  PROXIED_MODEL,
  requestFor,
  STAND_INS,
  withRuns,
  type World,
} from '../../support/route-fixtures.js';
import { rawRequest } from '../../support/tenant.js';

const gateway = useGateway(OWN_GATEWAY);
const SCOPES = ['events', 'read', 'manage', 'approve', 'device', 'proxy'];
const PUBLIC = [
  'DELETE /v1/sign-in',
  'GET /v1/sign-in',
  'POST /v1/sign-in',
  'GET /healthz',
  'GET /readyz',
  'POST /v1/channels/{id}/webhook',
  'POST /v1/devices/pair',
];
const ANY_KEY = ['GET /v1/me', 'POST /v1/sign-in/links'];

const operations = new Map<string, any>();
const ajv = new Ajv2020({ strict: false, allErrors: true });
formats.default(ajv);

beforeAll(async () => {
  const { paths, components } = (await rawRequest(`${gateway.url}/openapi.json`, 'GET')).body;
  for (const [path, methods] of Object.entries<object>(paths)) {
    for (const [method, operation] of Object.entries(methods))
      operations.set(`${method.toUpperCase()} ${path}`, operation);
  }
  // The document leaves responses open for later fields; here a field that it does not describe is a fault.
  for (const schema of Object.values<any>(components.schemas))
    if (schema.properties) schema.additionalProperties ??= false;
  ajv.addSchema({ paths, components }, 'api');
});

/** Makes a route's request, and checks the response against the document. */
async function call(route: string, world: World, apiKey?: string, query = '') {
  const { method, path, body, query: own, headers } = requestFor(route, world);
  if (own) query += `${query ? '&' : '?'}${own}`;
  const answer = await rawRequest(gateway.url + path + query, method, body, {
    ...headers,
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  });
  const { responses } = operations.get(route);
  const described = responses[answer.status] ?? (answer.status >= 400 ? responses.default : undefined);
  expect(described, `${route} answered ${answer.status}: ${answer.text}`).toBeDefined();
  if (described.content) {
    const { schema } = described.content[answer.headers.get('content-type')!.split(';')[0]!];
    const valid = ajv.validate(schema.$ref ? `api${schema.$ref}` : schema, answer.body ?? answer.text);
    expect(valid, `${route}: ${JSON.stringify(ajv.errors)} in ${answer.text}`).toBe(true);
  } else {
    expect(answer.text).toBe('');
  }
  return answer;
}

const scopesOf = (route: string): string[] => operations.get(route)['x-scopes'] ?? [];
const guarded = () => Object.keys(FIXTURES).filter((route) => !PUBLIC.includes(route));
const keyWith = async ({ tenant }: World, scopes: string[]): Promise<string> =>
  (await tenant.request('POST', '/v1/keys', { name: 'limited', scopes })).body.apiKey;

test('every route has a fixture, and only the known ones are public', () => {
  const routes = [...operations.keys()].toSorted();
  expect(Object.keys(FIXTURES).toSorted()).toEqual(routes);
  expect(routes.filter((route) => operations.get(route).security.length === 0)).toEqual(PUBLIC.toSorted());
});

test('no other route answers without a key, with an unknown one, or with one that lacks its scope', async () => {
  const world = await furnish(gateway);
  for (const route of guarded()) {
    const others = SCOPES.filter((scope) => !scopesOf(route).includes(scope));
    const keys = [undefined, 'hl_unknown', await keyWith(world, others)];
    const answers = await Promise.all(keys.map((key) => call(route, world, key)));
    expect(
      answers.map(({ status }) => status),
      route,
    ).toEqual([401, 401, ANY_KEY.includes(route) ? expect.toBeOneOf([200, 201]) : 403]);
  }
});

test("no route shows or changes another tenant's things", async () => {
  await avoidMidnight();
  const [owner, stranger] = await Promise.all([furnish(gateway).then(withRuns), gateway.addTenant()]);
  const reads = guarded().filter((route) => route.startsWith('GET ') && scopesOf(route).includes('read'));
  // In days, since the usual periods move on every hour.
  const queryOf = (route: string) => (route === 'GET /v1/stats' ? '?range=month' : '');
  const read = async (route: string) => {
    const { text, body } = await call(route, owner, owner.tenant.apiKey, queryOf(route));
    // A feed's cursor is encrypted anew each time.
    return route === 'GET /v1/customers/{id}/events' ? JSON.stringify(body.items) : text;
  };
  const view = () => Promise.all(reads.map(read));
  // A hook's health is written a moment after its calls. Newest first: the asker, the paused, the async, the judge.
  const successes = async () =>
    (await owner.tenant.request('GET', '/v1/hooks')).body.items.map(({ health }: any) => health.successes);
  await expect.poll(successes).toEqual([1, 0, 1, 2]);
  await expect.poll(() => read('GET /v1/customers/{id}')).toContain('"healthy"');
  await expect.poll(() => read('GET /v1/customers/{id}/events')).toContain(owner.published.id);
  // So are the statistics.
  const counted = async () => (await owner.tenant.request('GET', '/v1/stats')).body.total.events;
  const { items: events } = (await owner.tenant.request('GET', '/v1/events')).body;
  await expect.poll(counted).toBe(events.length);
  const before = await view();
  const ownersIds = new Set(before.join().match(/\b[a-z]+_[0-9a-z]{26}\b/g));
  // A customer's id is its tenant's own, so this gives the stranger a customer with the same id.
  const namesake = 'PUT /v1/customers/{id}';
  const withinCustomer = guarded().filter((route) => parametersOf(route).length > 1);
  for (const route of [...guarded().filter((each) => each !== namesake), namesake, ...withinCustomer]) {
    const { status, text } = await call(route, owner, stranger.apiKey);
    if (scopesOf(route).includes('admin')) expect(status, route).toBe(403);
    else if (route === namesake) expect(status).toBe(200);
    else if (/{id}|{connection}/.test(route)) expect(status, route).toBe(404);
    // A refusal may repeat the id that was asked for.
    const shown = status < 300 ? text : '';
    expect(
      [...ownersIds].filter((id) => shown.includes(id)),
      route,
    ).toEqual([]);
  }
  expect(await view()).toEqual(before);
});

test('no route makes its change when given a parameter that it does not know', async () => {
  const world = await furnish(gateway);
  for (const route of guarded().filter((each) => !each.startsWith('GET '))) {
    const apiKey = scopesOf(route).includes('admin') ? gateway.adminKey : world.tenant.apiKey;
    const { body } = await call(route, world, apiKey, '?pretend=true');
    const inOwnShape = route.includes('/proxy/') && { error: { message: expect.stringContaining('pretend') } };
    expect(body, route).toMatchObject(inOwnShape || { status: 400, errors: [{ path: 'pretend' }] });
  }
});

test('a method that an address does not take is a 405 that lists those it takes', async () => {
  const tenant = await gateway.addTenant();
  const routes = [...operations.keys()].map((route) => route.split(' ') as [string, string]);
  for (const path of new Set(routes.map(([, each]) => each))) {
    const taken = routes.filter(([, each]) => each === path).map(([method]) => method);
    const allow = [...taken, ...(taken.includes('GET') ? ['HEAD'] : [])].toSorted().join(', ');
    const others = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'].filter((method) => !taken.includes(method));
    for (const method of others) {
      const { status, headers, body } = await tenant.request(method, fillPath(path));
      expect([status, body.code, headers.get('allow')], `${method} ${path}`).toEqual([
        405,
        'method_not_allowed',
        allow,
      ]);
    }
  }
  expect((await tenant.request('PUT', '/v1/nothing')).status).toBe(404);
});

let unchanged: Promise<World> | undefined;
let edited: Promise<World> | undefined;
let emptied: Promise<World> | undefined;
/** Each of these deletes a thing that none of the others needs. */
const DELETES_ONE_THING =
  /^DELETE \/v1\/(agents|channels|commands|connections|customers\/{id}|devices|hooks|keys|schedules|tools)\//;

/** Routes that only read share one, and so do those that take nothing away, and those that delete one thing. */
async function worldFor(route: string) {
  if (route.startsWith('GET ')) return (unchanged ??= furnish(gateway).then(withRuns));
  if (route.includes('/v1/runs/')) return withRuns(await furnish(gateway));
  if (DELETES_ONE_THING.test(route)) return (emptied ??= furnish(gateway));
  return /^DELETE |\/manifest$/.test(route) ? furnish(gateway) : (edited ??= furnish(gateway));
}

test.each(Object.keys(FIXTURES))('%s works with its scope alone, and answers as documented', async (route) => {
  const world = await worldFor(route);
  const [scope] = ANY_KEY.includes(route) ? ['device'] : scopesOf(route);
  const also = operations.get(route)['x-also-scopes'] ?? [];
  const apiKey = scope === 'admin' ? gateway.adminKey : scope && (await keyWith(world, [scope, ...also]));
  const { status, text } = await call(route, world, apiKey);
  expect(status, text).toBeLessThan(300);
});

test('the documentation page needs no key and no other site', async () => {
  const page = await rawRequest(`${gateway.url}/docs`, 'GET');
  const assets = [...page.text.matchAll(/<(?:script|link)[^>]*?(?:src|href)=["']([^"']+)/g)].map(
    ([, address]) => new URL(address!, `${gateway.url}/docs`),
  );
  expect(assets.length).toBeGreaterThan(2);
  for (const asset of assets) {
    expect(asset.origin).toBe(gateway.url);
    expect((await rawRequest(asset.href, 'GET')).status, asset.href).toBe(200);
  }
});

test('the documentation page has plain headings, and each body that it offers is accepted', async () => {
  const headings = new Set([...operations.values()].flatMap(({ tags }) => tags));
  expect([...headings].filter((heading) => !/^[A-Z][a-z -]+$/.test(heading))).toEqual([]);

  const world = await withRuns(await furnish(gateway));
  const { tenant } = world;
  // What only the user can know.
  const filledIn: Record<string, object> = {
    'PUT /v1/chain': { hookIds: [world.judge.id] },
    'POST /v1/customers/{id}/endpoints': { url: world.url },
    'POST /v1/sign-in': { apiKey: tenant.apiKey },
    'POST /v1/devices/pair': { code: world.pairing.code },
  };
  const post = async (route: string) => {
    const { example } = operations.get(route).requestBody.content['application/json'];
    expect(example, route).toBeDefined();
    const { method, path, headers } = requestFor(route, world);
    const apiKey = scopesOf(route).includes('admin') ? gateway.adminKey : tenant.apiKey;
    const answer = await rawRequest(
      gateway.url + path,
      method,
      { ...example, ...filledIn[route], ...(route.includes('/proxy/') && example.model && { model: PROXIED_MODEL }) },
      { ...headers, authorization: `Bearer ${apiKey}` },
    );
    expect(answer.status, `${route}: ${answer.text}`).toBeLessThan(300);
    return answer.body;
  };
  // The example's agent must ask the stand-in, and no real provider.
  const { id } = await post('POST /v1/connections');
  const moved = await tenant.request('PATCH', `/v1/connections/${id}`, { baseUrl: STAND_INS[2], apiKey: 'any' });
  expect(moved.status).toBe(200);
  const routes = [...operations.keys()].filter((route) => operations.get(route).requestBody);
  const first = ['POST /v1/connections', 'PUT /v1/chain'];
  for (const route of [...new Set([...first, ...routes])].slice(1)) await post(route);
});

/** Whether the document allows this body, and whether the route finds no fault with it. */
async function opinionsOn(route: string, body: object, world: World) {
  const { method, path, headers } = requestFor(route, world);
  const apiKey = scopesOf(route).includes('admin') ? gateway.adminKey : world.tenant.apiKey;
  const url = gateway.url + path;
  const { status, text } = await rawRequest(url, method, body, { ...headers, authorization: `Bearer ${apiKey}` });
  const place = [
    'paths',
    route.split(' ')[1]!,
    method.toLowerCase(),
    'requestBody',
    'content',
    'application/json',
    'schema',
  ];
  const pointer = place.map((step) => encodeURIComponent(step.replaceAll('/', '~1'))).join('/');
  return { documented: ajv.validate(`api#/${pointer}`, body), taken: status !== 400, text };
}

test('the document allows null for a field exactly where the route takes it', async () => {
  const world = await furnish(gateway);
  for (const [route, { requestBody }] of operations) {
    const { $ref } = requestBody?.content['application/json'].schema ?? {};
    // That one would end the world's hooks. Its entries are the bodies of the other routes.
    if (!$ref || route === 'POST /v1/manifest') continue;
    const fields = Object.keys((ajv.getSchema(`api${$ref}`)!.schema as any).properties)
      // That one depends on the kind of what is stored.
      .filter((field) => `${route} ${field}` !== 'PATCH /v1/connections/{id} baseUrl');
    const { body } = FIXTURES[route]!(world);
    for (const field of fields) {
      const { documented, taken, text } = await opinionsOn(route, { ...body, [field]: null }, world);
      expect.soft(documented, `${route} ${field}: ${text.slice(0, 300)}`).toBe(taken);
    }
  }
});

const HOOK = { name: 'new', events: ['x.y'] };
const TOOL = { name: 'new', description: 'New.' };

test('the document refuses the bodies that the route refuses for their form', async () => {
  const world = await furnish(gateway);
  const { url } = world;
  const refused: Record<string, object[]> = {
    'POST /v1/events': [
      { type: 'undotted' },
      { type: `a.${'b'.repeat(127)}` },
      { type: 'message.receive', data: 'hi' },
      { type: 'message.receive', data: { role: 'system' } },
      { type: 'a.b', reply: { text: 'hi', txet: 'hi' } },
    ],
    'POST /v1/hooks': [
      { ...HOOK, kind: 'card', name: ' ' },
      { ...HOOK, kind: 'card', events: ['*.y'] },
      { ...HOOK, kind: 'card', config: { url } },
      { ...HOOK, kind: 'card', mode: 'async' },
      { ...HOOK, kind: 'card', ordered: true },
      { ...HOOK, kind: 'http' },
      { ...HOOK, kind: 'http', config: { url }, shadow: true },
      { ...HOOK, kind: 'http', config: { url, secret: 'short' } },
      { ...HOOK, kind: 'script', config: { source: 'export default () => {}' } },
      { ...HOOK, kind: 'rule', config: { redact: [{ replacement: '' }] } },
    ],
    'POST /v1/tools': [
      { ...TOOL, url: 'no address' },
      { ...TOOL, url, name: 'a__b' },
      { ...TOOL, url, headers: { 'a b': 'c' } },
      { ...TOOL, url, headers: { a: 'b\nc' } },
    ],
    'POST /v1/customers/{id}/endpoints': [{}, { url: 'no address' }, { url, events: [] }, { url, secret: 'short' }],
    'POST /v1/connections': [{ name: 'new', kind: 'mcp' }],
    'POST /v1/channels': [{ name: 'new', kind: 'onebot', config: {} }],
    'POST /v1/commands': [{ name: 'new', kind: 'text', config: { url } }],
    'POST /v1/backtests': [{}, { hookId: world.hook.id, hook: { ...HOOK, kind: 'card' } }],
    'POST /v1/memories': [{ userId: 'ann', kind: 'profile', text: 'Ann' }],
    'POST /v1/messages': [{ content: 'hi' }],
    'POST /v1/runs': [{ agent: world.agent.name, input: ' ' }],
  };
  for (const [route, bodies] of Object.entries(refused)) {
    for (const body of bodies) {
      const opinions = await opinionsOn(route, body, world);
      expect.soft(opinions, `${route} ${JSON.stringify(body)}`).toMatchObject({ documented: false, taken: false });
    }
  }
});

test('an answer may be longer than any limit on requests, and an exported hooks file fits as a request', async () => {
  const world = await furnish(gateway);
  await world.tenant.addHook({ kind: 'rule', events: ['x.y'], config: { block: true, reason: 'a'.repeat(20_000) } });
  const answer = await world.tenant.send({ type: 'x.y' });
  expect(answer.reason!.length).toBeGreaterThan(10_000);
  expect(ajv.validate('api#/components/schemas/EventAnswer', answer), ajv.errorsText()).toBe(true);
  const { body } = await call('GET /v1/manifest', world, world.tenant.apiKey);
  expect(await opinionsOn('POST /v1/manifest', body, world)).toMatchObject({ documented: true, taken: true });
});

const EDITS = Object.keys(FIXTURES).filter((route) => route.startsWith('PATCH '));

/** A route's request to edit, and the request that reads the same thing. */
function editorOf(route: string, world: World) {
  const { path, body } = requestFor(route, world);
  const url = gateway.url + path;
  const authorization = `Bearer ${scopesOf(route).includes('admin') ? gateway.adminKey : world.tenant.apiKey}`;
  return {
    read: () => rawRequest(url, 'GET', undefined, { authorization }),
    save: (headers = {}, sent = body) => rawRequest(url, 'PATCH', sent, { authorization, ...headers }),
  };
}

test('every edit with If-Match is refused once there is a newer version, and of two at once one wins', async () => {
  const world = await furnish(gateway);
  for (const route of EDITS) {
    const { read, save } = editorOf(route, world);
    const { headers, body } = await read();
    const etag = headers.get('etag');
    expect(etag, route).toBe(`"${body.updatedAt}"`);
    const answers = await Promise.all([save({ 'if-match': etag }), save({ 'if-match': etag })]);
    const [saved, refused] = answers.toSorted((a, b) => a.status - b.status);
    expect([saved!.status, refused!.body.code], route).toEqual([200, 'precondition_failed']);
    for (const current of [saved!.headers.get('etag'), `"old", W/${saved!.headers.get('etag')}`, '*'])
      expect((await save({ 'if-match': current })).status, route).toBe(200);
  }

  const { tenant, judge } = world;
  const etag = (await tenant.request('GET', '/v1/chain?type=message.generate')).headers.get('etag')!;
  const reorder = () =>
    tenant.request('PUT', '/v1/chain', { type: 'message.generate', hookIds: [judge.id] }, { 'if-match': etag });
  expect((await reorder()).status).toBe(200);
  await tenant.changeHook(judge.id, { priority: 3 });
  expect((await reorder()).status).toBe(412);
});

test('an edit that changes nothing is not logged', async () => {
  const world = await furnish(gateway);
  const logged = async () =>
    (await world.tenant.request('GET', '/v1/events?type=hookline.config.changed&limit=1000')).body.items.length;
  for (const route of EDITS) {
    const { save } = editorOf(route, world);
    const before = await logged();
    for (const body of [undefined, undefined, {}]) expect((await save({}, body)).status, route).toBe(200);
    expect(await logged(), route).toBe(before + 1);
  }
  const before = await logged();
  await world.tenant.changeHook(world.hook.id, { config: { secret: world.hook.secret } });
  expect(await logged()).toBe(before);
});

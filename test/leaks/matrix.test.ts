import { randomBytes } from 'node:crypto';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startCollector } from '../support/collector.js';
import { useGateway } from '../support/gateway.js';
import { type Cell, Markers, PRESETS } from './forms.js';
import { dump } from './places/database.js';
import { answers, sentOut, telemetry } from './places/outside.js';
import type { Audience, Place } from './places/place.js';
import { operationsOf, RouteReader } from './places/routes.js';
import { startScene } from './scene.js';
import { CUSTOMER_WAYS } from './ways/customers.js';
import { NO_WAY_IN, stageOf, type Way, WAYS } from './ways/index.js';

const SECRET_KEY = randomBytes(24).toString('hex');
const WHOLE_MATRIX = { timeout: 180_000 };

const collector = await startCollector();
afterAll(() => collector.close());
const gateway = useGateway({
  env: {
    HOOKLINE_SECRET_KEY: SECRET_KEY,
    HOOKLINE_MAX_PORTAL_REQUESTS: '10000',
    HOOKLINE_LOG_LEVEL: 'debug',
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '200',
  },
});

type MayHold = (place: Place, way: Way) => boolean;

/** Sends a marker by every way and in every form, to a new tenant with this rule. */
async function play(rule?: { recordOnly: boolean }) {
  const scene = await startScene(gateway);
  const deleteTenant = () => gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: scene.tenant.id } } });
  onTestFinished(async () => void (await deleteTenant()));
  const markers = new Markers<Way>();
  const named = <Result>({ name }: Way, step: () => Result | Promise<Result>) =>
    Promise.resolve()
      .then(step)
      .catch((cause: unknown) => Promise.reject(new Error(`${name}: ${String(cause)}`, { cause })));
  const sends = await Promise.all(
    WAYS.map((way, index) => named(way, () => way.prepare(stageOf(scene, markers.for(way), index)))),
  );
  await scene.addOutboundHooks();
  if (rule) await scene.addHook({ kind: 'rule', config: { redact: PRESETS.map((preset) => ({ preset, ...rule })) } });
  await Promise.all(WAYS.map((way, index) => named(way, sends[index]!)));
  await scene.settled();

  const operations = await operationsOf(gateway.url);
  const routes = new RouteReader(scene, operations);
  /** What Hookline still has. */
  const kept = async () => [...(await routes.readAll()), ...(await dump(gateway.databaseUrl, SECRET_KEY))];
  return {
    scene,
    markers,
    operations,
    routes,
    deleteTenant,
    kept,
    everywhere: async () => {
      return [...(await kept()), ...sentOut(scene), ...answers(scene), ...(await telemetry(scene, collector))];
    },
    /** One line for each field of a way that was found where it must not be, with its forms and those places. */
    leaks: (places: Place[], mayHold: MayHold = () => false) => {
      const found = places.flatMap((place) =>
        [...markers.foundIn(place.text)].filter(({ way }) => !mayHold(place, way)).map((cell) => ({ cell, place })),
      );
      return describe(found);
    },
  };
}

function describe(found: { cell: Cell<Way>; place?: Place }[]) {
  const fields = new Map<string, { forms: Set<string>; places: Set<string> }>();
  for (const { cell, place } of found) {
    const name = `${cell.way.name}: ${cell.field}`;
    const { forms, places } = fields.get(name) ?? { forms: new Set(), places: new Set() };
    fields.set(name, { forms: forms.add(cell.form), places: place ? places.add(place.name) : places });
  }
  const listed = (names: Set<string>) => [...names].toSorted().join('; ');
  return Array.from(
    fields,
    ([name, { forms, places }]) => `${name} (${listed(forms)}) in: ${listed(places)}`,
  ).toSorted();
}

test('with no rule every marker is found, and deleting the tenant leaves none', WHOLE_MATRIX, async () => {
  const { scene, markers, operations, routes, everywhere, kept, leaks, deleteTenant } = await play();
  const places = await everywhere();
  const found = new Set(places.flatMap(({ text }) => [...markers.foundIn(text)]));
  expect.soft(describe(markers.cells.filter((cell) => !found.has(cell)).map((cell) => ({ cell })))).toEqual([]);
  const unreached = sentOut(scene).filter(({ text }) => markers.foundIn(text).size === 0);
  expect
    .soft(
      unreached.map(({ name }) => name),
      'places that no way leads to',
    )
    .toEqual([]);
  expect.soft(routes.unanswered, 'routes that need an id or a query that the matrix lacks').toEqual([]);
  const isOperators = ({ audience }: Place) => audience === 'operator';
  expect.soft(leaks(places.filter(isOperators)), 'logs, metrics and traces hold no text at all').toEqual([]);

  const customers = places.filter(({ audience }) => audience === 'customer');
  const beyondItsOwn = customers.flatMap((place) =>
    [...markers.foundIn(place.text)]
      .filter(({ way, field }) => !way.forCustomer?.test(field))
      .map((cell) => ({ cell, place })),
  );
  expect.soft(describe(beyondItsOwn), 'a customer gets only the data of its published events').toEqual([]);
  const holding = customers.filter(({ text }) => markers.foundIn(text).size > 0).map(({ name }) => name);
  expect
    .soft(holding)
    .toEqual(
      expect.arrayContaining(
        ['events', 'deliveries/{deliveryId}'].map((path) => `GET /v1/customers/{id}/${path} as the customer`),
      ),
    );

  const marked = scene.exchanges.filter(({ body }) => markers.foundIn(body).size > 0);
  const unmarked = operations.filter(({ method, path, takesBody }) => {
    const pattern = new RegExp(`^${path.replaceAll(/\{\w+\}/g, '[^/]+')}(\\?|$)`);
    return takesBody && !marked.some((sent) => sent.method === method && pattern.test(sent.path));
  });
  expect
    .soft(unmarked.map(({ route }) => route).toSorted(), 'routes that take a body and are no way in')
    .toEqual([...NO_WAY_IN.keys()].toSorted());

  expect((await scene.customer.request('DELETE', '')).status).toBe(204);
  expect
    .soft(
      leaks(await kept(), (_, way) => !CUSTOMER_WAYS.includes(way)),
      'an erased customer',
    )
    .toEqual([]);

  await deleteTenant();
  await expect.poll(async () => leaks(await kept()), { interval: 500 }).toEqual([]);
});

/** A provider takes back a turn with tool calls only as it was written, so that turn is kept while the run lasts. */
const isModelsOwnTurn: MayHold = ({ audience, name }, { fromModel, pending }) =>
  fromModel === true && (audience === "run's model" || (pending === true && name === 'run_steps.value, decrypted'));

test('redacted text reaches nobody, and is not stored', WHOLE_MATRIX, async () => {
  const { everywhere, leaks } = await play({ recordOnly: false });
  expect(leaks(await everywhere(), isModelsOwnTurn)).toEqual([]);
});

const WORK_ON_THE_ORIGINAL = new Set<Audience>(['caller', 'blocking hook', "run's model", 'tool', 'chat']);
/** What the caller is answered from. In `events.body` it is a chat's reply, sealed inside the notice that sends it. */
const CALLERS_COPIES = /^(runs\.\w+|run_steps\.value|run_feed\.entries|messages\.progress|events\.body), decrypted$/;
/** What the proxy must give a model or a blocking hook again on the next turn, since the app will not send it. */
const PROXYS_COPY = /^proxy_records\.content, decrypted$/;
const APPROVERS_COPY = /^approval_originals\.content, decrypted$/;

test('text that is masked for the record reaches only those who work on it', WHOLE_MATRIX, async () => {
  const { everywhere, leaks } = await play({ recordOnly: true });
  const mayHold: MayHold = ({ audience, name }, { pending = false }) =>
    WORK_ON_THE_ORIGINAL.has(audience) ||
    CALLERS_COPIES.test(name) ||
    PROXYS_COPY.test(name) ||
    (pending && (audience === 'approver' || APPROVERS_COPY.test(name)));
  expect(leaks(await everywhere(), mayHold)).toEqual([]);
});

test.for(['session', 'user'] as const)('nothing is left of an erased %s', WHOLE_MATRIX, async (what) => {
  const { scene, routes, kept, leaks } = await play();
  await routes.remember();
  const paths = Array.from(scene[`${what}s`], (id) => `${what}s/${id}`);
  for (const path of paths) {
    const { status, text } = await scene.tenant.request('DELETE', `/v1/${path}`);
    // Dry runs and tests store nothing, so their sessions never began.
    expect(status, text).toBeOneOf([200, 204, 404]);
  }
  expect(leaks(await kept(), ({ name }, { outlives }) => outlives?.[what]?.test(name) ?? false)).toEqual([]);
});

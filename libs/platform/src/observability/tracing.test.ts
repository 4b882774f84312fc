import { createRequire } from 'node:module';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createLog } from './log.js';
import { Tracing } from './tracing.js';

/** No span is made here, so nothing is sent to it. */
const ENDPOINT = 'http://collector.invalid:4318';

function open(env: Record<string, string>) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return Tracing.open(createLog('silent'));
}

const loadedModules = () =>
  Object.keys(createRequire(import.meta.url).cache).filter((path) => path.includes('@opentelemetry'));

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.startsWith('OTEL_')) vi.stubEnv(name, undefined);
});
afterEach(() => void vi.unstubAllEnvs());

test('OpenTelemetry is loaded only once a collector is named', async () => {
  expect((await open({ OTEL_EXPORTER_OTLP_ENDPOINT: ' ' })).tracer).toBeUndefined();
  expect(loadedModules()).toEqual([]);

  const tracing = await open({ OTEL_EXPORTER_OTLP_ENDPOINT: `"${ENDPOINT}"\r` });
  expect(tracing.tracer).toBeDefined();
  expect(loadedModules()).not.toEqual([]);
  await tracing.close();
});

test.each([
  ['OTEL_SDK_DISABLED', 'TRUE'],
  ['OTEL_TRACES_EXPORTER', 'none'],
])('%s=%s keeps tracing off', async (name, value) => {
  expect((await open({ OTEL_EXPORTER_OTLP_ENDPOINT: ENDPOINT, [name]: value })).tracer).toBeUndefined();
});

test.each([
  ['OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'collector:4318', 'must be a URL such as'],
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc', 'must be http/protobuf or http/json'],
])('%s=%s stops the start and says what to write', async (name, value, advice) => {
  await expect(open({ OTEL_EXPORTER_OTLP_ENDPOINT: ENDPOINT, [name]: value })).rejects.toThrow(`${name} ${advice}`);
});

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { Metrics, readSettings } from '#platform';
import { type ApiServer, startApiServer } from './api-server.js';

const inK8s = (path: string) => fileURLToPath(new URL(`../../k8s/${path}`, import.meta.url));
let server: ApiServer;
beforeAll(async () => void (server = await startApiServer()));
afterAll(() => server?.stop());

function render(folder: string) {
  const objects: any[] = parseAllDocuments(server.kubectl(['kustomize', inK8s(folder)])).map((each) => each.toJS());
  const ofKind = (...kinds: string[]) => objects.filter(({ kind }) => kinds.includes(kind));
  return { objects, ofKind };
}

function apply(items: object[], ...more: string[]) {
  // kubectl would validate a List itself, in place of the server.
  const documents = items.map((item) => JSON.stringify(item)).join('\n');
  return server.kubectl(['apply', '--validate=strict', '--output=name', '--filename=-', ...more], documents);
}

function podOf({ metadata, spec }: any) {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, ...spec.template.metadata },
    spec: spec.template.spec,
  };
}

describe.each(['base', 'production'])('%s', (folder) => {
  test('is accepted in strict mode, with no warning', () => {
    const { objects } = render(folder);
    expect(apply(objects).trim().split('\n')).toHaveLength(objects.length);
    server.kubectl(['delete', 'job', 'hookline-migrate', '--namespace=hookline', '--wait=false']);
  });

  test('its four pods are admitted at the restricted level', () => {
    const pods = render(folder).ofKind('Deployment', 'Job').map(podOf);
    expect(apply(pods, '--dry-run=server').trim().split('\n')).toHaveLength(4);
  });

  test('its settings are known, and its pods read them and have time to stop', () => {
    const { ofKind } = render(folder);
    const [{ metadata, data }] = ofKind('ConfigMap');
    const { warnings, stopGraceMs } = readSettings(data);
    expect(warnings).toEqual([]);
    for (const { spec } of ofKind('Deployment').map(podOf)) {
      const [{ envFrom, lifecycle }] = spec.containers;
      expect(envFrom).toContainEqual({ configMapRef: { name: metadata.name } });
      const neededSeconds = (lifecycle?.preStop.sleep.seconds ?? 0) + (2 * stopGraceMs) / 1000 + 10;
      expect(spec.terminationGracePeriodSeconds).toBeGreaterThanOrEqual(neededSeconds);
    }
  });
});

test('the server does refuse a misspelt field, and a pod that may gain privileges', () => {
  const [deployment] = render('base').ofKind('Deployment');
  const misspelt = { ...deployment, spec: { ...deployment.spec, replica: 2 } };
  expect(() => apply([misspelt], '--dry-run=server')).toThrow(/unknown field "spec.replica"/);
  const pod = podOf(deployment);
  pod.spec.containers[0].securityContext.allowPrivilegeEscalation = true;
  expect(() => apply([pod], '--dry-run=server')).toThrow(/forbidden: violates PodSecurity "restricted/);
});

test('each selector finds the pods that it is meant for', () => {
  const { ofKind } = render('production');
  const pods = ofKind('Deployment', 'Job').map((each) => podOf(each).metadata);
  const selected = (labels: object) =>
    pods
      .filter((pod) => Object.entries(labels).every(([key, value]) => pod.labels[key] === value))
      .map(({ name }) => name);
  for (const { metadata, spec } of ofKind('Deployment', 'PodDisruptionBudget'))
    expect(selected(spec.selector.matchLabels)).toEqual([metadata.name]);
  expect(selected(ofKind('Service')[0].spec.selector)).toEqual(['hookline-api']);
  const policies = ofKind('NetworkPolicy').map(({ spec }) => selected(spec.podSelector.matchLabels));
  expect(policies).toEqual([pods.map(({ name }) => name), ['hookline-api']]);
  const scaled = ofKind('HorizontalPodAutoscaler').map(({ spec }) => spec.scaleTargetRef.name);
  expect(scaled).toEqual(ofKind('Deployment').map(({ metadata }) => metadata.name));
});

test('the autoscalers read metrics that Hookline has and the adapter passes on', () => {
  const names = render('production')
    .ofKind('HorizontalPodAutoscaler')
    .flatMap(({ spec }) => spec.metrics.flatMap((metric: any) => metric.external?.metric.name ?? []));
  const { externalRules } = parse(readFileSync(inK8s('monitoring/prometheus-adapter.yaml'), 'utf8'));
  const passedOn = externalRules.map(({ seriesQuery }: any) => seriesQuery.split('{')[0]);
  expect(new Set(passedOn)).toEqual(new Set(names));
  const known = Object.values(new Metrics()).map((metric) => metric?.name);
  expect(known).toEqual(expect.arrayContaining(names));
});

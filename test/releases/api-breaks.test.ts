import { expect, test } from 'vitest';
import { apiBreaks } from './api-breaks.js';

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const json = (name: string) => ({ content: { 'application/json': { schema: ref(name) } } });
const object = (properties: object, ...required: string[]) => ({ type: 'object', properties, required });

function document(): any {
  const parameters = [
    { in: 'path', name: 'id', required: true, schema: { type: 'string' } },
    { in: 'query', name: 'limit', schema: { type: 'integer', maximum: 100 } },
  ];
  const kinds = [object({ url: { type: 'string' } }, 'url'), object({ source: { type: 'string' } }, 'source')];
  const schemas = {
    In: object({
      mode: { type: 'string', enum: ['a', 'b'] },
      config: { oneOf: kinds },
      note: { type: 'string', nullable: true },
    }),
    Out: object(
      {
        id: { type: 'string' },
        status: { type: 'string', enum: ['new'] },
        parts: { type: 'array', items: { allOf: [ref('Part')] } },
      },
      'id',
    ),
    Part: object({ size: { type: 'integer' }, parent: ref('Part') }),
  };
  const post = { parameters, requestBody: json('In'), responses: { 200: json('Out') } };
  return { paths: { '/things/{id}': { post } }, components: { schemas } };
}

type Change = (parts: { paths: any; post: any; In: any; Out: any; Part: any }) => unknown;

function breaksOf(change: Change) {
  const after = document();
  change({ paths: after.paths, post: after.paths['/things/{id}'].post, ...after.components.schemas });
  return apiBreaks(document(), after).map((each) => each.replace('POST /things/{id}', '').trim());
}

test.each<[string, Change]>([
  [': the route is gone', ({ paths }) => delete paths['/things/{id}'].post],
  ['parameter limit: gone', ({ post }) => post.parameters.pop()],
  ['parameter limit: newly required', ({ post }) => (post.parameters[1].required = true)],
  ['parameter limit: maximum is now 50', ({ post }) => (post.parameters[1].schema.maximum = 50)],
  ['parameter limit: no longer takes integer', ({ post }) => (post.parameters[1].schema = { type: 'string' })],
  ['body: newly required', ({ post }) => (post.requestBody.required = true)],
  ['body: application/json is gone', ({ post }) => delete post.requestBody],
  ['body.mode: gone', ({ In }) => delete In.properties.mode],
  ['body.mode: newly required', ({ In }) => In.required.push('mode')],
  ['body.mode: no longer takes b', ({ In }) => In.properties.mode.enum.pop()],
  ['body.note: no longer takes null', ({ In }) => delete In.properties.note.nullable],
  ['body.note: no longer takes every value', ({ In }) => (In.properties.note.enum = ['x'])],
  ['body.note: pattern is now ^x', ({ In }) => (In.properties.note.pattern = '^x')],
  ['body.config.source: gone', ({ In }) => In.properties.config.oneOf.pop()],
  ['200: gone', ({ post }) => (post.responses = { 201: json('Out') })],
  ['200.id: gone', ({ Out }) => delete Out.properties.id],
  ['200.id: may now be missing', ({ Out }) => Out.required.pop()],
  ['200.id: may now be null', ({ Out }) => (Out.properties.id.type = ['string', 'null'])],
  ['200.parts[].size: may now be number', ({ Part }) => (Part.properties.size.type = 'number')],
])('finds "%s"', (expected, change) => {
  expect(breaksOf(change)).toContain(expected);
});

test.each<[string, Change]>([
  ['no change', () => {}],
  ['a new route', ({ paths }) => (paths['/new'] = { get: {} })],
  ['an optional parameter', ({ post }) => post.parameters.push({ in: 'query', name: 'q' })],
  ['a wider type and limit', ({ post }) => (post.parameters[1].schema = { type: 'number', maximum: 200 })],
  ['new values', ({ In, Out }) => [In.properties.mode.enum.push('c'), Out.properties.status.enum.push('old')]],
  ['a new kind, first in the list', ({ In }) => In.properties.config.oneOf.unshift(object({ x: {} }, 'x'))],
  ['a new field in the answer', ({ Out }) => [(Out.properties.more = {}), Out.required.push('more')]],
  ['null written another way', ({ In }) => (In.properties.note = { anyOf: [{ type: 'string' }, { type: 'null' }] })],
  [
    'a renamed path parameter',
    ({ paths, post }) => [
      delete paths['/things/{id}'],
      (paths['/things/{key}'] = { post }),
      (post.parameters[0].name = 'key'),
    ],
  ],
])('%s is no break', (_, change) => {
  expect(breaksOf(change)).toEqual([]);
});

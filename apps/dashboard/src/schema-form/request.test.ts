import { expect, test } from 'vitest';
import { parseExact, stringifyExact } from '../api/exact.js';
import type { Drafts } from './drafts.js';
import { buildUpdateRequest, buildCreateRequest, listFormFields } from './request.js';
import type { Components } from './shapes.js';

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });

const COMPONENTS: Components = {
  CreateThing: {
    required: ['name', 'kind'],
    properties: {
      name: { type: 'string' },
      kind: { type: 'string', enum: ['post', 'rule'] },
      config: { type: 'object', anyOf: [ref('Post'), ref('Rule')] },
      priority: { type: 'integer', description: 'Low runs first. Default: `100`.' },
      timeoutMs: { type: 'integer' },
      filter: { type: ['string', 'null'] },
      enabled: { type: 'boolean' },
      owners: { type: 'array', items: { type: ['string', 'integer'] } },
      retryDelaysMs: { type: 'array', items: { type: 'integer' } },
    },
  },
  Post: {
    required: ['baseUrl'],
    properties: {
      baseUrl: { type: 'string' },
      token: { type: 'string', format: 'password' },
      headers: { type: 'object', additionalProperties: { type: 'string' } },
    },
  },
  Rule: {
    properties: {
      data: {},
      context: { oneOf: [{ type: 'string' }, { type: 'array' }] },
      reply: { anyOf: [ref('Reply'), { type: 'null' }] },
      redact: { type: 'array', items: ref('Redaction') },
    },
  },
  Reply: { required: ['text'], properties: { text: { type: 'string' } } },
  Redaction: {
    required: ['pattern'],
    properties: { pattern: { type: 'string' }, replacement: { type: 'string', minLength: 0 } },
  },
};

const POST = `{"name":"a","kind":"post","priority":5,"timeoutMs":5000,"filter":"true","owners":["1"],
  "config":{"baseUrl":"u","token":"[hidden]","headers":{"a":"[hidden]"}}}`;
const RULE = `{"name":"a","kind":"rule","config":{"data":{"id":9007199254740993},"reply":{"text":"Hi"},
  "redact":[{"pattern":"x","replacement":""}]}}`;

function create(kind: string, edits: Drafts) {
  const { body, errors } = buildCreateRequest(
    listFormFields(COMPONENTS, 'CreateThing', { name: 'a', kind }, kind),
    edits,
  );
  return { json: stringifyExact(body), errors };
}

function edit(json: string, edits: Drafts) {
  const stored = parseExact<{ kind: string }>(json);
  const { body, errors } = buildUpdateRequest(
    listFormFields(COMPONENTS, 'CreateThing', stored, stored.kind),
    edits,
    true,
  );
  return Object.keys(errors).length > 0 ? errors : stringifyExact(body);
}

test("a kind's fields take the place of config, with labels from names and defaults from descriptions", () => {
  const formFields = listFormFields(COMPONENTS, 'CreateThing', {}, 'post');
  expect(formFields.slice(2, 7)).toMatchObject([
    { path: 'config.baseUrl', label: 'Base URL', required: true },
    { path: 'config.token', shape: { type: 'secret' } },
    { path: 'config.headers', shape: { type: 'map' } },
    { path: 'priority', hint: 'Low runs first.', defaultValue: 100 },
    { path: 'timeoutMs', label: 'Timeout', shape: { type: 'duration' } },
  ]);
});

test('a kind does not start with the config of another', () => {
  const formFields = listFormFields(COMPONENTS, 'CreateThing', { kind: 'post', config: { data: 1 } }, 'rule');
  expect(formFields.find(({ path }) => path === 'config.data')?.start).toBe('');
});

test('a new one has what was filled in, digit for digit', () => {
  const edits = {
    'config.data': '{"id": 9007199254740993}',
    'config.context': '[1] is a note',
    'config.reply': 'null',
    priority: '１０',
    filter: '  ',
    enabled: 'false',
    owners: '9007199254740993，２',
    retryDelaysMs: '1 s, 2 min',
  };
  expect(create('rule', edits)).toEqual({
    errors: {},
    json:
      '{"config":{"data":{"id": 9007199254740993},"context":"[1] is a note","reply":null},"name":"a","kind":"rule",' +
      '"priority":10,"enabled":false,"owners":["9007199254740993","2"],"retryDelaysMs":[1000,120000]}',
  });
});

test('every fault is named by its path', () => {
  expect(create('rule', { name: '', 'config.redact': [{ pattern: 'a' }, {}], priority: 'x' }).errors).toEqual({
    name: 'This is required.',
    'config.redact[1].pattern': 'This is required.',
    priority: '"x" is not a number.',
  });
  const twice = [
    ['a', '1'],
    ['a ', '2'],
  ];
  expect(edit(POST, { 'config.headers': twice })).toEqual({ 'config.headers': '"a" is given twice.' });
});

test('an edit sends only what changed, so stored secrets stay', () => {
  expect(edit(POST, { name: 'a', timeoutMs: '5000', 'config.token': '[hidden]' })).toBe('{}');
  expect(edit(POST, { 'config.baseUrl': 'v' })).toBe('{"config":{"baseUrl":"v"}}');
});

test('a cleared field becomes null, or else its default, or else empty', () => {
  expect(edit(POST, { 'config.token': '', 'config.headers': [['', '']], priority: '', filter: '', owners: '' })).toBe(
    '{"config":{"token":null,"headers":null},"priority":100,"filter":null,"owners":[]}',
  );
  expect(edit(POST, { timeoutMs: '' })).toEqual({ timeoutMs: 'This cannot be empty once it is set.' });
});

test('where null is a value, removing the field differs from setting it to null', () => {
  expect(edit(RULE, { 'config.reply': '' })).toBe('{"unset":["reply"]}');
  expect(edit(RULE, { 'config.reply': 'null' })).toBe('{"config":{"reply":null}}');
});

test('what is stored comes back exactly: large integers, and an empty replacement', () => {
  const formFields = listFormFields(COMPONENTS, 'CreateThing', parseExact(RULE), 'rule');
  const json = stringifyExact(buildCreateRequest(formFields, {}).body.config).replaceAll(/\s/g, '');
  expect(json).toBe(
    '{"data":{"id":9007199254740993},"reply":{"text":"Hi"},"redact":[{"pattern":"x","replacement":""}]}',
  );
});

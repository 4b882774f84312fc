import { writeFileSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { InvalidArgumentError } from 'commander';
import { RE2JSSyntaxException } from 're2js';
import { afterAll, expect, vi } from 'vitest';
import { changedPaths, DEVICE_FRAMES, GATEWAY_FRAMES, Json, parseQuery, parseShape } from '#contracts';
import { checkEventData, DEFAULT_LIMITS, parseGatewayAddress, parseTime, Problem, readFrame } from '#contracts';
import { customerIdFault, parseSessionKey } from '#contracts';
import { cancelledIdKey, mcpRequestOf, readMcpMessage } from '#contracts';
import { CommandError } from '#contracts/command';
import { expandVariables, writeManifest } from '#contracts/manifest';
import { parseTimeArgument } from '../../apps/cli/src/commands/options.js';
import { parseListenTarget } from '../../apps/cli/src/events/listen.js';
import { ExpectedType } from '../../apps/cli/src/manifest/expected-type.js';
import { readManifest } from '../../apps/cli/src/manifest/read-manifest.js';
import { YamlSource } from '../../apps/cli/src/manifest/yaml-source.js';
import { parseYesNo } from '../../apps/cli/src/run/run-prompter.js';
import { splitLines } from '../../apps/cli/src/send/split-lines.js';
import { claudeCodeSettings } from '../../apps/cli/src/setup/claude-code.js';
import { COMMAND_HOOKS } from '../../apps/cli/src/setup/command-hooks.js';
import { ConfigFileError } from '../../apps/cli/src/setup/config-file.js';
import { exactText, prettyPrint, parseExact } from '../../apps/dashboard/src/api/exact.js';
import * as formInput from '../../apps/dashboard/src/schema-form/parse-input.js';
import { parseTypedUrl, sanitizeTitle, sanitizeUrl } from '../../apps/desktop-agent/src/browser/addresses.js';
import { denyList } from '../../apps/desktop-agent/src/deny-list.js';
import { parseGitignore } from '../../apps/desktop-agent/src/files/gitignore.js';
import { fileDecoder } from '../../apps/desktop-agent/src/files/encoding.js';
import { isWithin, toAbsolutePath } from '../../apps/desktop-agent/src/files/paths.js';
import { decodeText as decodeX11Text } from '../../apps/desktop-agent/src/native/x11/text.js';
import { parseDevToolsUrl } from '../../apps/desktop-agent/src/setup/local-machine.js';
import { parseChord } from '../../apps/desktop-agent/src/tools/desktop/chord.js';
import { parseCmdLauncher } from '../../apps/desktop-agent/src/tools/editor/editors.js';
import { globFinder } from '../../apps/desktop-agent/src/tools/file/search.js';
import { ToolFailure } from '../../apps/desktop-agent/src/tools/tool.js';
import { parseEditorTitle } from '../../apps/desktop-agent/src/windows/editor-title.js';
import { tokenize } from '../../libs/agent/src/memory/search.js';
import { toModelParts } from '../../libs/agent/src/prompt.js';
import { decodeText as decodePage } from '../../libs/agent/src/tools/content/decode-text.js';
import { htmlToText } from '../../libs/agent/src/tools/content/html-to-text.js';
import { listsMcpTool, mayListMcpTools, mcpToolName } from '../../libs/agent/src/tools/mcp/names.js';
import { InputSchemas } from '../../libs/agent/src/tools/schema/input-schemas.js';
import { offeredSchema } from '../../libs/agent/src/tools/schema/offered-schema.js';
import { TimeLimitError } from '../../libs/hooks/src/time-limit.js';
import { parseMarkdown } from '../../libs/chat/src/card/thread/markdown.js';
import { UndrawableError } from '../../libs/chat/src/card/card.js';
import { readEvent } from '../../libs/chat/src/channels/onebot/read.js';
import { parseSegments } from '../../libs/chat/src/channels/onebot/segments.js';
import { splitText } from '../../libs/chat/src/channels/split-text.js';
import { readMigration, readUpdates } from '../../libs/chat/src/channels/telegram/read.js';
import { parseCommand } from '../../libs/chat/src/commands/parse.js';
import { fillPlaceholders, UsageError } from '../../libs/chat/src/commands/placeholders.js';
import { EchoMask } from '../../libs/egress/src/echo-mask.js';
import { parseNetworks } from '../../libs/egress/src/networks.js';
import { retryAfterMs } from '../../libs/egress/src/retry-after.js';
import { hideCredentials, parseTarget } from '../../libs/egress/src/target.js';
import { checkTlsSettings, TlsSettingsError } from '../../libs/egress/src/tls-identity.js';
import { certificateFor } from '../../libs/egress/test/listeners.js';
import { claudeCode } from '../../libs/gateway/src/adapters/claude-code.js';
import { codex } from '../../libs/gateway/src/adapters/codex.js';
import { copilot } from '../../libs/gateway/src/adapters/copilot.js';
import { gemini } from '../../libs/gateway/src/adapters/gemini.js';
import { OutlineScanner } from '../../libs/gateway/src/adapters/outline-scanner.js';
import { opencode } from '../../libs/gateway/src/adapters/opencode.js';
import { patchedFiles } from '../../libs/gateway/src/adapters/target-lists.js';
import { parseAdapterEvent } from '../../libs/gateway/src/adapters/adapter.js';
import { callFault } from '../../libs/gateway/src/proxy/mcp/calls.js';
import { headerMismatch } from '../../libs/gateway/src/proxy/mcp/mirrored-headers.js';
import { TextFiles } from '../../libs/gateway/src/proxy/mcp/text-files.js';
import { parseGuardrailCall } from '../../libs/gateway/src/proxy/litellm/guardrail-call.js';
import { planRewrite } from '../../libs/gateway/src/proxy/litellm/request-rewrite.js';
import { readBuilt } from '../../libs/gateway/src/server/dashboard/serve-dashboard.js';
import { normalizePairingCode } from '../../libs/gateway/src/devices/pairing-code.js';
import { seqCursor } from '../../libs/gateway/src/events/history/events.store.js';
import { runToCompletion } from '../../libs/hooks/src/pace.js';
import { readBatch } from '../../libs/gateway/src/events/ingest/posted-event.js';
import { bearerOf } from '../../libs/gateway/src/tenancy/auth/authenticator.js';
import { idCursor, PageQuery } from '../../libs/gateway/src/infra/http/paging.js';
import { checkCronTiming, normalizeCron } from '../../libs/gateway/src/schedules/cron.js';
import { SessionsStore } from '../../libs/gateway/src/events/sessions/sessions.store.js';
import { SignInCookie } from '../../libs/gateway/src/tenancy/sign-ins/sign-in-cookie.js';
import { matchPath } from '../../libs/gateway/src/infra/sockets/socket-route.js';
import { UsageStore } from '../../libs/gateway/src/tenancy/usage/usage.store.js';
import { applyAnswerJson } from '../../libs/hooks/src/answer.js';
import { OpenApiDocument } from '../../libs/gateway/src/catalog/import/openapi-document.js';
import { compileFilter, findSchemaMistakes } from '../../libs/hooks/src/filter.js';
import { compileDataValidator } from '../../libs/hooks/src/json-schema/data-validator.js';
import { sampleFromSchema } from '../../libs/hooks/src/json-schema/sample.js';
import { checkHeaders } from '../../libs/hooks/src/headers.js';
import { parseTemplate } from '../../libs/hooks/src/kinds/prompt/template.js';
import { toHookAnswer } from '../../libs/hooks/src/kinds/prompt/verdict.js';
import { HookFailure } from '../../libs/hooks/src/outcome.js';
import { checkEventPattern, eventPatternWarnings } from '../../libs/hooks/src/event-patterns.js';
import { Re2Pattern } from '../../libs/hooks/src/redaction/re2-pattern.js';
import { PRESETS } from '../../libs/hooks/src/redaction/presets.js';
import { markLargeIntegers } from '../../libs/hooks/src/sandbox/thread/prelude.js';
import { decodeSecret, secretError } from '../../libs/hooks/src/signing.js';
import { parseJsonAnswer, ModelClient, ModelError, userText } from '../../libs/llm/src/index.js';
import { ArchiveReader, writeArchive } from '../../libs/platform/src/backup/archive.js';
import { postmasterFile, readPostmaster } from '../../libs/platform/src/local/postmaster-file.js';
import { readSettings } from '../../libs/platform/src/settings/settings.js';
import { StartupError } from '../../libs/platform/src/settings/startup-error.js';
import { resolveBaseUrl } from '../../libs/sdk/src/options.js';
import { responseError } from '../../libs/sdk/src/http/errors.js';
import { parseJson } from '../../libs/sdk/src/exact-json.js';
import { SignatureError, verifyWebhook } from '../../libs/sdk/src/hook/signature.js';
import { serverEvents } from '../../libs/sdk/src/http/run-stream.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';
import * as samples from './samples.js';

export interface Parser {
  /** Inputs that it accepts, from which the bad ones are made. An object stands for its JSON. */
  valid: readonly (string | object)[];
  read(text: string): unknown;
  /** All that it may throw. */
  refusals?: (abstract new (...args: any[]) => Error)[];
  /** The limit that its callers put on the input, if they have a low one. */
  longest?: number;
  /** Long inputs that are tried on every run, since a careless pattern is slow on them, or a stack overflows. */
  traps?: string[];
}

const json = (text: string) => Json.parse(text, 64);
const PEM = await certificateFor('receiver.test');
const run = (piece: string) => piece.repeat(100_000);
const BOT = { id: '42', username: 'bot' };

function walk(value: Json): unknown {
  const children = value.kind === 'object' ? Object.keys(value.value as object).map((key) => value.get(key)!) : [];
  return [...children, ...(value.items() ?? [])].map(walk);
}

async function* inChunks(text: string | Buffer): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text);
  const size = bytes.length > 1000 ? 500 : 7;
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function drain(items: AsyncIterable<unknown>): Promise<void> {
  for await (const item of items) void item;
}

/** The store reads its cursor into a query, which finds nothing. */
function listing(Store: new (...parts: any[]) => { list(tenantId: string, query: object): Promise<unknown> }) {
  const table = { findMany: async () => [] };
  const store = new Store({ prisma: { tokenUsage: table }, listQuery: async () => [] });
  return (cursor: string) => store.list('tnt_1', { cursor });
}

/** No request is made: the client is handed the text as its response. */
function answering(kind: 'anthropic' | 'openai', { streamed = false } = {}): (text: string) => ModelClient {
  let body = '';
  const headers = { 'content-type': streamed ? 'text/event-stream' : 'application/json' };
  const connection = { name: 'a', kind, baseUrl: 'https://model.invalid', apiKey: null, headers: {} };
  const client = ModelClient.of(connection, async () => new Response(body, { headers }));
  return (text) => {
    body = text;
    return client;
  };
}

function modelAnswers(kind: 'anthropic' | 'openai', valid: Parser['valid'], { streamed = false } = {}): Parser {
  const clientFor = answering(kind, { streamed });
  const options = { timeoutMs: 30_000, onDelta: streamed ? () => {} : undefined };
  const request = { model: 'a', maxTokens: 1, messages: [userText('b')] };
  return {
    valid,
    async read(text) {
      const { usage } = await clientFor(text).complete(request, options);
      expect([usage.inputTokens, usage.outputTokens].every(Number.isSafeInteger)).toBe(true);
    },
    refusals: [ModelError],
  };
}

/** Only Windows has the call that reads its code page, so Latin-1 stands in for that. */
async function loadConsoleDecoder() {
  const bindings = '../../apps/desktop-agent/src/native/win32/bindings.js';
  const MultiByteToWideChar = (_page: number, _flags: number, bytes: Buffer, _length: number, wide: Buffer) =>
    wide.write(bytes.toString('latin1'), 'utf16le') / 2;
  vi.doMock(bindings, () => ({ kernel32: { MultiByteToWideChar } }));
  const loaded = await import('../../apps/desktop-agent/src/native/win32/console-text.js');
  vi.doUnmock(bindings);
  return loaded.ConsoleDecoder;
}

async function consoleText(chunks: AsyncIterable<Buffer> | Buffer[]): Promise<string> {
  const decoder = new ConsoleDecoder();
  let text = '';
  for await (const chunk of chunks) text += decoder.write(chunk);
  return text + decoder.end();
}

const ConsoleDecoder = await loadConsoleDecoder();
const embedderFor = answering('openai');
const cluster = scratchFolder('fuzz');
afterAll(() => removeScratch(cluster));
const schemas = await InputSchemas.load();
const cookie = new SignInCookie(undefined as never, { digest: () => Buffer.alloc(6) } as never);
const FIRST_LINE = Buffer.from('Hookline backup 1\n');
const archive = await buffer(writeArchive([[Buffer.from('{"tables":[]}')], [Buffer.from('a\tb\n')]]));

export const PARSERS: Record<string, Parser> = {
  'exact JSON': {
    valid: samples.JSON_TEXTS,
    read(text) {
      const value = json(text);
      walk(value);
      if (value.kind === 'object')
        changedPaths(value, json(value.without('a').with('z', value.get('b') ?? Json.NULL).text), 'data');
    },
    refusals: [Problem],
  },
  shapes: { valid: [samples.HELLO], read: (text) => parseShape(DEVICE_FRAMES.hello, json(text)), refusals: [Problem] },
  queries: {
    valid: ['limit=10&cursor=abc'],
    read: (text) => parseQuery(PageQuery, Object.fromEntries(new URLSearchParams(text))),
    refusals: [Problem],
  },
  'event data': {
    valid: [{ role: 'user', content: [{ type: 'text', text: 'hi' }], toolName: 'a', toolInput: {} }],
    read: (text) => ['message.receive', 'tool.pre_execute'].map((type) => checkEventData(type, json(text))),
    refusals: [Problem],
  },
  times: {
    valid: ['2026-01-31T23:59:60.123+00:00', '2026-01-31 10:00 utc'],
    read: (text) => parseTime(text)?.toISOString(),
  },
  "customers' ids": { valid: ['acme', 'org/42 ü'], read: customerIdFault, traps: [`${run(' ')}a`] },
  'stored session keys': { valid: ['chat:1', '\u001Fcustomer\u001Facme\u001Fchat:1'], read: parseSessionKey },
  'cursors of most lists': {
    valid: [`evt_${'0'.repeat(26)}`],
    read: (text) => idCursor('evt', text),
    refusals: [Problem],
  },
  'cursors of events': { valid: ['123456'], read: (cursor) => seqCursor({ cursor }), refusals: [Problem] },
  'cursors of sessions': {
    valid: [`1700000000000.ses_${'0'.repeat(26)}`],
    read: listing(SessionsStore),
    refusals: [Problem],
  },
  'cursors of usage': { valid: [`2026-01-31.hk_${'0'.repeat(26)}`], read: listing(UsageStore), refusals: [Problem] },
  batches: {
    valid: [
      { events: [{ type: 'a.b', sessionKey: 1, timestamp: '2026-01-31T10:00:00Z', data: [1], idempotencyKey: 'c' }] },
    ],
    read: (text) => runToCompletion(readBatch(Buffer.from(text), samples.EVENT.actor, DEFAULT_LIMITS)),
    refusals: [Problem],
  },
  cookies: {
    valid: ['a=b; hookline_000000000000=token; c="d"'],
    read: (text) => cookie.tokenIn({ 'hookline-dashboard': '1', cookie: text }),
  },
  origins: {
    valid: ['https://example.com:8443|proxy.example, example.com:8443'],
    read(text) {
      const [origin, hosts] = text.split('|');
      return cookie.tokenIn({ 'hookline-dashboard': '1', origin, 'x-forwarded-host': hosts });
    },
    refusals: [Problem],
  },
  Authorization: {
    valid: ['Bearer hl_abc'],
    // Node takes no header with a line break in it.
    read: (text) => bearerOf({ headers: { authorization: text.replace(/[\r\n\u2028\u2029]/g, '') } }),
    refusals: [Problem],
  },
  'Accept-Encoding': {
    valid: ['br;q=0, gzip; q=0.5, *'],
    read: (text) => readBuilt(import.meta.dirname, 'missing.html', text),
  },
  'paths of sockets': {
    valid: ['/v1/channels/a%20b//socket/'],
    read: (text) => matchPath('/v1/channels/:id/socket', text),
    refusals: [Problem],
  },
  backups: {
    // What is inside the gzip, whose own checksum would stop nearly every change.
    valid: [gunzipSync(archive.subarray(FIRST_LINE.length)).toString('latin1')],
    async read(text) {
      const reader = await ArchiveReader.open('a', Readable.from([FIRST_LINE, gzipSync(Buffer.from(text, 'latin1'))]));
      await drain(reader.section());
      await drain(reader.section());
      await reader.finish();
    },
    refusals: [StartupError],
  },
  'postmaster.pid': {
    valid: ['4242\n/data\n1700000000\n5432\n\n127.0.0.1\n  5432001  7\nready   \n', '4242\n'],
    read(text) {
      writeFileSync(postmasterFile(cluster), text);
      const pid = readPostmaster(cluster)?.pid;
      // PostgreSQL overlooks a stale pid only if it reads the same one, into 32 bits.
      if (pid !== undefined) expect(pid).toBe(Number.parseInt(text, 10) | 0);
    },
    traps: [`1${run('0')}`, `1${run(' ')}2`, '0x10\n', '1e2\n', '2147483648\n'],
  },
  cron: {
    valid: ['*/5 0-6,9 1 JAN MON-FRI', '0 0/15 9 L * *', '0 9 * * 1#2', '@daily'],
    read: (text) => checkCronTiming({ cron: normalizeCron(text), timezone: 'Europe/Berlin' }),
    refusals: [Problem],
    longest: 200,
  },
  ...Object.fromEntries(
    Object.entries(samples.SETTINGS).map(([name, value]) => [
      `the setting ${name}`,
      {
        valid: [value],
        read: (text: string) => readSettings({ ...samples.SETTINGS, [name]: text }),
        refusals: [StartupError],
        traps: [`1${run(' ')}2`],
      },
    ]),
  ),
  networks: { valid: ['10.0.0.0/8, fd00::/8 ::ffff:10.0.0.1/120', 'none'], read: parseNetworks, refusals: [Error] },
  URLs: { valid: samples.URLS, read: parseTarget, refusals: [Error] },
  'credentials in URLs': { valid: samples.URLS, read: hideCredentials },
  'Retry-After': { valid: ['120', 'Wed, 21 Oct 2026 07:28:00 GMT'], read: (text) => retryAfterMs(text, 0) },
  'echoes of secrets': {
    valid: ['a"<é>/secret|{"saw":"a\\"<é>/secret"} a%22%3C'],
    read: (text) => new EchoMask([text.split('|')[0]!.slice(0, 8192).toWellFormed()]).apply(Buffer.from(text), true),
  },
  headers: { valid: ['X-Token'], read: (text) => checkHeaders({ [text]: text }, 'headers'), refusals: [Problem] },
  filters: {
    valid: samples.FILTERS,
    read: (text) => compileFilter(text)(samples.EVENT),
    refusals: [Problem],
    longest: 4000,
  },
  'prompt templates': {
    valid: ['Judge {{ data.items[0].name }} \\{{ $ARGUMENTS'],
    read: parseTemplate,
    refusals: [Problem],
  },
  'event patterns': {
    valid: ['message.*', 'tool.pre_execute'],
    read: (text) => checkEventPattern(text) ?? eventPatternWarnings([text]),
  },
  "hooks' answers": {
    valid: [
      { verdict: 'block', reason: 'a', data: { a: 1 }, metadata: { b: 2 }, reply: { text: 'c' }, context: ['d'] },
    ],
    read: (text) => applyAnswerJson(samples.EVENT, json(text), DEFAULT_LIMITS),
    refusals: [Problem, HookFailure],
  },
  'redaction presets': {
    valid: ['a.b@example.com 4111 1111 1111 1111', 'Bearer eyJa.eyJb.c sk-abc', '-----BEGIN PRIVATE KEY-----\nAAAA'],
    read: (text) => Object.values(PRESETS).map((finder) => finder.mayMatch(text) && [...finder.find(text)]),
  },
  'redaction patterns': {
    valid: samples.PATTERNS,
    read(source) {
      const pattern = new Re2Pattern(source);
      const search = pattern.find(samples.SEARCHED);
      let step = search.next();
      while (!step.done) step = search.next();
      // The quick look must never rule out a text that has a match.
      if (step.value.length > 0) expect(pattern.mayMatch(samples.SEARCHED)).toBe(true);
    },
    refusals: [RE2JSSyntaxException, Error],
    longest: 2000,
  },
  'large integers for scripts': {
    valid: samples.JSON_TEXTS,
    read: (text) => JSON.parse(markLargeIntegers(json(text).text) ?? '0'),
    refusals: [Problem],
  },
  "models' verdicts": {
    valid: [
      '<think>a</think>\n```json\n{"reason":"b","verdict":"Block"}\n```',
      { reason: 'a', ok: true, rewrite: '{"a":[1]}', reply: 'b' },
    ],
    read: (text) => toHookAnswer(parseJsonAnswer(text, 64), samples.EVENT, 64),
    refusals: [ModelError, HookFailure],
  },
  "Anthropic's answers": modelAnswers('anthropic', [samples.ANTHROPIC_ANSWER]),
  "Anthropic's streams": modelAnswers('anthropic', [samples.ANTHROPIC_STREAM], { streamed: true }),
  "OpenAI's answers": modelAnswers('openai', [samples.OPENAI_ANSWER]),
  "OpenAI's streams": modelAnswers('openai', [samples.OPENAI_STREAM], { streamed: true }),
  embeddings: {
    valid: [{ data: [1, 0].map((index) => ({ index, embedding: [0.5, -1e-3] })), usage: { prompt_tokens: 2 } }],
    async read(text) {
      const { vectors, usage } = await embedderFor(text).embed(
        { model: 'a', texts: ['b', 'c'] },
        { timeoutMs: 30_000 },
      );
      expect(vectors.map(({ length }) => length)).toEqual([vectors[0]!.length, vectors[0]!.length]);
      expect(vectors.flat().every(Number.isFinite) && Number.isSafeInteger(usage.inputTokens)).toBe(true);
    },
    refusals: [ModelError],
  },
  "coding agents' reports": {
    valid: samples.REPORTS,
    read(text) {
      new OutlineScanner().read(Buffer.from(text));
      return [claudeCode, opencode, codex, gemini, copilot].map((adapter) =>
        parseAdapterEvent(adapter, json(text), undefined),
      );
    },
    refusals: [Problem],
  },
  "LiteLLM's guardrail calls": {
    valid: [
      {
        input_type: 'response',
        texts: ['Hello'],
        structured_messages: [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }],
        tool_calls: [{ id: 'call_1', function: { name: 'mail', arguments: '{}' } }],
        request_data: { user_api_key_end_user_id: 'u1' },
        request_headers: { 'hookline-session': 's1' },
      },
    ],
    read(text) {
      const { texts, messages } = parseGuardrailCall(json(text));
      return planRewrite(texts, messages?.items() ?? [], messages?.items() ?? []);
    },
    refusals: [Problem],
  },
  patches: { valid: ['*** Begin Patch\n*** Update File: a\n*** Move to: b\n'], read: patchedFiles },
  "the gateway's address": {
    valid: ['localhost:4665/v1/', ...samples.URLS],
    read: parseGatewayAddress,
    traps: [`http://a${run('/')}b`],
  },
  "the SDK's server-sent events": { valid: [samples.STREAM], read: (text) => drain(serverEvents(inChunks(text))) },
  'signing secrets': { valid: [samples.SECRET], read: decodeSecret },
  'Ed25519 keys': { valid: [samples.PRIVATE_KEY], read: (text) => secretError(text, 'ed25519') },
  'PEM certificates': {
    valid: [PEM.cert],
    read: (text) => checkTlsSettings({ ca: text }),
    refusals: [TlsSettingsError],
    traps: [run('-----BEGIN A-----'), `-----BEGIN CERTIFICATE-----${run(' ')}`, `PRIVATE${run(' ')}`],
  },
  'PEM keys': {
    valid: [PEM.key],
    read: (text) => checkTlsSettings({ cert: PEM.cert, key: text }),
    refusals: [TlsSettingsError],
    traps: [run('-----BEGIN A-----'), `Proc-Type:${run(' ')}`],
  },
  'the hooks file': {
    valid: samples.HOOKS_FILES,
    read: (text) => readManifest(new YamlSource('hooks.yaml', Buffer.from(text)), { A: 'a' }, ExpectedType.ANY),
    refusals: [CommandError],
    traps: [`a: {${' b: 0'.repeat(10_000)} }`],
    longest: 10_000,
  },
  'variables in the hooks file': { valid: ['${A} $${B} ${C:-d}'], read: (text) => expandVariables(text, { A: 'a' }) },
  'values that export writes': {
    valid: ['a: ${B} # c', 'a\n  b\n', '007'],
    read(text) {
      const manifest = Json.of({ hooks: [{ name: text }] });
      for (const format of ['yaml', 'json'] as const) {
        const source = new YamlSource('hooks', Buffer.from(writeManifest(manifest, format)));
        expect(readManifest(source, {}, ExpectedType.ANY).body.value, format).toEqual(manifest.value);
      }
    },
    longest: 10_000,
  },
  "Claude Code's settings": {
    valid: [
      '\ufeff{\r\n\t// a\r\n\t"hooks": { "Stop": [{ "hooks": [] }, ], /* b */ },\r\n}',
      { hooks: { Stop: null }, a: [1] },
    ],
    read: (text) => claudeCodeSettings.merge(text, 'https://example.com'),
    refusals: [ConfigFileError],
    longest: 10_000,
  },
  'the settings of Codex, Gemini CLI and Copilot CLI': {
    valid: [
      '\ufeff{\r\n\t// a\r\n\t"hooks": { "SessionEnd": [{ "hooks": [{ "command": ".codex/hookline.mjs" }] }, ] }\r\n}',
      { version: 1, hooks: { preToolUse: [{ bash: '.github/hooks/hookline.mjs', timeoutSec: 5 }], BeforeTool: null } },
    ],
    read: (text) => Object.values(COMMAND_HOOKS).map(({ settings }) => settings.merge(text, 'https://example.com')),
    refusals: [ConfigFileError],
    longest: 3000,
  },
  'times on the command line': {
    valid: ['1.5 h', '2026-12-01T09:00Z'],
    read: parseTimeArgument,
    refusals: [InvalidArgumentError],
  },
  'targets of listen': { valid: [':3000/webhook', ...samples.URLS], read: parseListenTarget, refusals: [CommandError] },
  'yes or no': { valid: ['No, too risky', 'ｙ'], read: parseYesNo },
  JSONL: {
    valid: ['\ufeff{"a":"张"}\r\n\n{"b":2}\n'],
    read: (text) => drain(splitLines(inChunks(text), 50_000)),
    refusals: [CommandError],
  },
  commands: { valid: ['@bot /say@bot "a b" --to=“c d” -- 「e」'], read: (text) => parseCommand(text, BOT) },
  'placeholders of commands': {
    valid: ['{{1}} {{--to|all}} {{ text }}'],
    read: (text) => fillPlaceholders(text, { command: parseCommand('/say a')! }),
    refusals: [UsageError],
  },
  'CQ codes': { valid: ['[CQ:at,qq=42] a &#91;b&amp; [CQ:image,file=a&#44;b,url=c]'], read: parseSegments },
  'OneBot events': { valid: samples.ONEBOT_EVENTS, read: (text) => readEvent(json(text), BOT), refusals: [Problem] },
  'Telegram updates': {
    valid: samples.TELEGRAM_UPDATES,
    read: (text) => [readUpdates([json(text)], BOT), readMigration(json(text))],
    refusals: [Problem],
  },
  'splitting of replies': { valid: [samples.MARKDOWN], read: (text) => splitText(text, 4096) },
  'Markdown for cards': {
    valid: [samples.MARKDOWN],
    read: parseMarkdown,
    refusals: [UndrawableError],
    longest: 20_000,
  },
  'memory terms': { valid: ["Ann's 2 teas, 喜欢绿茶"], read: tokenize },
  'character sets of pages': {
    valid: ['<meta charset="gbk"><?xml encoding="utf-8"?>', 'text/html; charset=utf-8'],
    read: (text) => [decodePage(Buffer.from(text), 'text/html'), decodePage(Buffer.from('a'), text)],
  },
  'HTML of pages': {
    valid: [samples.HTML],
    read: (html) => htmlToText(html, 'https://example.com/a/'),
    refusals: [TimeLimitError, RangeError],
  },
  'schemas of tools': {
    valid: samples.SCHEMAS,
    read(text) {
      const schema = json(text);
      if (schema.kind !== 'object') return;
      offeredSchema(schema);
      schemas.check(schema, Json.of({ a: 'b', c: [1, { a: null }] }));
    },
    refusals: [Problem],
  },
  'schemas of event types': {
    valid: samples.SCHEMAS,
    read(text) {
      const schema = json(text);
      if (schema.kind !== 'object') return;
      compileDataValidator(schema).check(sampleFromSchema(schema), 'data');
      runToCompletion(findSchemaMistakes('data.a == 1 || data.c[0].d', ['a.b'], new Map([['a.b', { schema }]])));
    },
    refusals: [Problem],
  },
  'OpenAPI documents': {
    valid: samples.SCHEMAS.map((data) => ({
      webhooks: { 'a.b': { post: { requestBody: { $ref: '#/body' } } } },
      body: { content: { 'application/json': { schema: { properties: { type: {}, data: { $ref: '#/data' } } } } } },
      data,
    })),
    read(text) {
      const document = new OpenApiDocument(json(text));
      return document.listWebhooks(10).map((webhook) => document.readWebhook(webhook));
    },
    refusals: [Problem],
  },
  'names of MCP tools': {
    valid: ['files.read_all*'],
    read(text) {
      expect(mcpToolName(text, text)).toMatch(/^[\w-]{1,64}$/);
      return [listsMcpTool([text], 'files', 'read'), mayListMcpTools([text], 'files')];
    },
  },
  'parts of a message': {
    valid: [
      [
        'a',
        { text: 'b' },
        { image_url: { url: 'data:image/png;base64,AA' } },
        { source: { media_type: 'image/gif', data: 'AA' } },
      ],
    ],
    read: (text) => toModelParts(json(text).value),
    refusals: [Problem],
  },
  'frames from devices': {
    valid: samples.DEVICE_SAYS,
    read: (text) => readFrame(DEVICE_FRAMES, text),
    refusals: [Problem],
  },
  'frames to devices': {
    valid: [{ type: 'call', callId: 'a', runId: 'b', tool: 'file_read', input: { path: 'a' }, timeoutMs: 1000 }],
    read: (text) => readFrame(GATEWAY_FRAMES, text),
    refusals: [Problem],
  },
  'pairing codes': { valid: ['ABCD-2345'], read: normalizePairingCode },
  chords: {
    valid: ['Ctrl+Shift+F5', 'ctrl++', 'alt-tab'],
    read: parseChord,
    traps: [`1${run(' ')}2`],
    refusals: [ToolFailure],
  },
  'editor titles': {
    valid: ['● a.ts - app [SSH: b] - Visual Studio Code', 'a.ts + (~/app) - VIM', 'app – a.ts [b]', '*a - Notepad++'],
    read: (title) =>
      [
        'Visual Studio Code',
        'Vim',
        'IntelliJ IDEA',
        'Visual Studio',
        'Sublime Text',
        'Eclipse',
        'Kate',
        'Qt Creator',
      ].map((displayName) => parseEditorTitle({ displayName, title })),
    longest: 300,
  },
  'X11 text': { valid: ['a\u001b%G张\u001b%@\u001b-Aé'], read: (text) => decodeX11Text(Buffer.from(text)) },
  'output of Windows commands': {
    valid: ['Größe: 2\r\n张三 😀\n\nend', 'caf\xc3\xa9\r\ncaf\x82\n\xe5\xbc'],
    async read(text) {
      expect(await consoleText(inChunks(text))).toBe(text.toWellFormed());
      // Up to the longest line that is held back, it must not matter where the chunks end.
      const bytes = Buffer.from(text, 'latin1').subarray(0, 65_536);
      expect(await consoleText(inChunks(bytes))).toBe(await consoleText([bytes]));
    },
    traps: [`${run('张')}\né`, run('\n')],
  },
  'POSIX paths': {
    valid: ['/a/b/../c', './d e'],
    read: (text) => isWithin('/a', toAbsolutePath(text, ['/a'], posix), posix),
    refusals: [ToolFailure],
  },
  'Windows paths': {
    valid: ['C:\\a\\b\\..\\c.txt', 'd e/f'],
    read: (text) => isWithin('C:\\a', toAbsolutePath(text, ['C:\\a'], win32), win32),
    refusals: [ToolFailure],
  },
  'encodings of files': {
    valid: ['\xff\xfea\0b\0\r\0\n\0', '\xfe\xff\0a\0b\0c', '\xef\xbb\xbfa\xc3\xa9'],
    read(text) {
      const bytes = Buffer.from(text, 'latin1');
      return fileDecoder(bytes)(bytes, true);
    },
    refusals: [ToolFailure],
  },
  '.gitignore': {
    valid: ['# a\r\n/dist/\n**/*.log\n!b/**/[a-c]?.log\n\\#d\\ \n'],
    read: (text) => parseGitignore(Buffer.from(text)).test(`b/c/${'a'.repeat(100)}.log`),
    traps: [`${'*a'.repeat(12)}*b`, `*${run('a')}`],
  },
  globs: {
    valid: ['./src/**/*.{ts,tsx}', 'a?[1].md'],
    read: async (glob) => (await globFinder(glob))('src/a/b.ts'),
    refusals: [ToolFailure],
    longest: 200,
  },
  'the deny list': {
    valid: ['C:\\apps\\Kee*Pass.exe, bank', ...samples.URLS],
    read: (text) => denyList({ apps: [text], titles: [text], defaults: true })({ process: 'a', title: 'b', url: text }),
    refusals: [CommandError],
  },
  'DevTools addresses': {
    valid: [':9222', 'ws://example.com:9222/a'],
    read: parseDevToolsUrl,
    refusals: [CommandError],
  },
  "editors' launchers": {
    valid: ['@echo off\r\n"%~dp0..\\Code.exe" "%~dp0..\\out\\cli.js" %*'],
    read: (script) => parseCmdLauncher('C:\\a\\code.cmd', script),
    refusals: [ToolFailure],
  },
  "the browser's addresses": {
    valid: samples.URLS,
    read: (text) => [parseTypedUrl(text), sanitizeUrl(text), sanitizeTitle(text)],
  },
  "the dashboard's exact JSON": {
    valid: samples.JSON_TEXTS,
    read(text) {
      exactText(parseExact<object>(`[${json(text).text}]`), 0);
      prettyPrint(text);
    },
    refusals: [Problem],
  },
  'typed numbers': {
    valid: ['-1,000.5e3', '１２ 000'],
    read: (text) => formInput.readNumber(text, false),
    refusals: [formInput.InvalidInputError],
  },
  'typed durations': {
    valid: ['1 h 30.5 min', '1,500'],
    read: formInput.readDuration,
    refusals: [formInput.InvalidInputError],
  },
  "MCP's messages": {
    valid: [
      {
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name: 'a', arguments: {}, _meta: { progressToken: 1 } },
      },
      { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 'a' } },
      { jsonrpc: '2.0', id: 'a', result: { contents: [{ blob: 'aGk=', mimeType: 'text/plain; charset=utf-8' }] } },
    ],
    read(text) {
      const message = readMcpMessage(Json.parse(text, DEFAULT_LIMITS.jsonDepth));
      const mismatch = headerMismatch({ 'mcp-name': `=?base64?${text}?=` }, message);
      return [
        mcpRequestOf(message),
        cancelledIdKey(message),
        callFault(message),
        mismatch,
        new TextFiles().decode(message.json),
      ];
    },
    refusals: [Problem],
  },
  'typed lists': {
    valid: ['a, "b,\\"c" ，d\ne'],
    read: formInput.readList,
    traps: [run('\n')],
    refusals: [formInput.InvalidInputError],
  },
  "the SDK's exact JSON": { valid: samples.JSON_TEXTS, read: parseJson, refusals: [SyntaxError] },
  "the SDK's address": {
    valid: ['https://example.com:8443/a//'],
    read: (url) => resolveBaseUrl({ url }),
    refusals: [TypeError],
  },
  "the SDK's errors": {
    valid: [{ code: 'not_found', detail: 'a', status: 404 }],
    read: (text) => responseError(new Response(null, { status: 404 }), text, 'https://example.com'),
  },
  "the SDK's signatures": {
    valid: [samples.SIGNED],
    read(text) {
      const [id, timestamp, signature] = text.split('|');
      const headers = { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signature };
      return verifyWebhook('{}', headers, { secret: samples.SECRET, toleranceSeconds: Infinity });
    },
    refusals: [SignatureError],
  },
};

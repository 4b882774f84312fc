import { posix, win32 } from 'node:path';
import { changedPaths, DEVICE_FRAMES, GATEWAY_FRAMES, Json, parseQuery, parseShape } from '#contracts';
import { checkEventData, DEFAULT_LIMITS, gatewayAddress, parseTime, Problem, readFrame } from '#contracts';
import { Failure } from '../../apps/cli/src/api/failure.js';
import { Expectation } from '../../apps/cli/src/manifest/expectation.js';
import { readManifest } from '../../apps/cli/src/manifest/read-manifest.js';
import { Source } from '../../apps/cli/src/manifest/source.js';
import { expand } from '../../apps/cli/src/manifest/variables.js';
import { lines } from '../../apps/cli/src/send/lines.js';
import { exactText, indented, parseExact } from '../../apps/dashboard/src/api/exact.js';
import * as typed from '../../apps/dashboard/src/schema-form/typed.js';
import { readAddress, shownTitle, shownUrl } from '../../apps/desktop-agent/src/browser/addresses.js';
import { isWithin, spellOut } from '../../apps/desktop-agent/src/files/path-rule.js';
import { decodeText as decodeX11Text } from '../../apps/desktop-agent/src/native/x11/text.js';
import { parseChord } from '../../apps/desktop-agent/src/tools/desktop/chord.js';
import { ToolFailure } from '../../apps/desktop-agent/src/tools/tool.js';
import { readEditorTitle } from '../../apps/desktop-agent/src/windows/editor-title.js';
import { termsOf } from '../../libs/agent/src/memory/terms.js';
import { decodeText as decodePage } from '../../libs/agent/src/tools/content/decode-text.js';
import { parseMarkdown } from '../../libs/chat/src/card/thread/markdown.js';
import { Refusal as CardRefusal } from '../../libs/chat/src/card/thread/refusal.js';
import { readEvent } from '../../libs/chat/src/channels/onebot/read.js';
import { segmentsOf } from '../../libs/chat/src/channels/onebot/segments.js';
import { splitText } from '../../libs/chat/src/channels/split-text.js';
import { readUpdate } from '../../libs/chat/src/channels/telegram/read.js';
import { parseCommand } from '../../libs/chat/src/commands/parse.js';
import { fillPlaceholders, UsageError } from '../../libs/chat/src/commands/placeholders.js';
import { parseNetworks } from '../../libs/egress/src/networks.js';
import { retryAfterMs } from '../../libs/egress/src/retry-after.js';
import { hideCredentials, parseTarget } from '../../libs/egress/src/target.js';
import { plainCode } from '../../libs/gateway/src/devices/pairing-code.js';
import { idCursor, PageQuery } from '../../libs/gateway/src/http/paging.js';
import { checkTimetable, tidyCron } from '../../libs/gateway/src/schedules/timetable.js';
import { compileFilter } from '../../libs/hooks/src/filter.js';
import { checkHeaders } from '../../libs/hooks/src/headers.js';
import { parseTemplate } from '../../libs/hooks/src/kinds/prompt/template.js';
import { checkPattern, patternWarnings } from '../../libs/hooks/src/patterns.js';
import { decodeSecret } from '../../libs/hooks/src/signing.js';
import { readSettings } from '../../libs/platform/src/settings/settings.js';
import { StartupError } from '../../libs/platform/src/settings/startup-error.js';
import { parseJson } from '../../libs/sdk/src/exact-json.js';
import { SignatureError, verifyWebhook } from '../../libs/sdk/src/hook/signature.js';
import { eventIn } from '../../apps/dashboard/src/chat/run-stream.js';
import { claudeCode } from '../../libs/gateway/src/adapters/claude-code.js';
import { NameScanner } from '../../libs/gateway/src/adapters/name-scanner.js';
import { opencode } from '../../libs/gateway/src/adapters/opencode.js';
import { patchedFiles } from '../../libs/gateway/src/adapters/patch.js';
import { readReport } from '../../libs/gateway/src/adapters/report.js';
import { judge } from '../../libs/hooks/src/answer.js';
import { HookFailure } from '../../libs/hooks/src/outcome.js';
import { PRESETS } from '../../libs/hooks/src/redaction/presets.js';
import { serverEvents } from '../../libs/sdk/src/server-events.js';
import * as samples from './samples.js';

export interface Parser {
  /** Inputs that it accepts, from which the bad ones are made. An object stands for its JSON. */
  valid: readonly (string | object)[];
  read(text: string): unknown;
  /** All that it may throw. */
  refusals?: (abstract new (...args: any[]) => Error)[];
  /** The limit that its callers put on the input, if they have a low one. */
  longest?: number;
  /** Long inputs that are tried on every run, since a careless pattern is slow on them. */
  traps?: string[];
}

const json = (text: string) => Json.parse(text, 64);
const run = (piece: string) => piece.repeat(100_000);
const BOT = { id: '42', username: 'bot' };

function walk(value: Json): unknown {
  const children = value.kind === 'object' ? Object.keys(value.value as object).map((key) => value.get(key)!) : [];
  return [...children, ...(value.items() ?? [])].map(walk);
}

async function* inChunks(text: string): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text);
  const size = bytes.length > 1000 ? 500 : 7;
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function drain(items: AsyncIterable<unknown>): Promise<void> {
  for await (const item of items) void item;
}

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
  cursors: { valid: [`evt_${'0'.repeat(26)}`], read: (text) => idCursor('evt', text), refusals: [Problem] },
  cron: {
    valid: ['*/5 0-6,9 1 JAN MON-FRI', '0 0/15 9 L * *', '0 9 * * 1#2', '@daily'],
    read: (text) => checkTimetable({ cron: tidyCron(text), timezone: 'Europe/Berlin' }),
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
    read: (text) => checkPattern(text) ?? patternWarnings([text]),
  },
  "hooks' answers": {
    valid: [
      { verdict: 'block', reason: 'a', data: { a: 1 }, metadata: { b: 2 }, reply: { text: 'c' }, context: ['d'] },
    ],
    read: (text) => judge(samples.EVENT, json(text), DEFAULT_LIMITS),
    refusals: [Problem, HookFailure],
  },
  'redaction presets': {
    valid: ['a.b@example.com 4111 1111 1111 1111', 'Bearer eyJa.eyJb.c sk-abc', '-----BEGIN PRIVATE KEY-----\nAAAA'],
    read: (text) => Object.values(PRESETS).map((finder) => finder.mayMatch(text) && [...finder.find(text)]),
  },
  "coding agents' reports": {
    valid: samples.REPORTS,
    read(text) {
      new NameScanner().read(Buffer.from(text));
      return [claudeCode, opencode].map((program) => readReport(program, json(text), undefined));
    },
    refusals: [Problem],
  },
  patches: { valid: ['*** Begin Patch\n*** Update File: a\n*** Move to: b\n'], read: patchedFiles },
  "the gateway's address": {
    valid: ['localhost:4665/v1/', ...samples.URLS],
    read: gatewayAddress,
    traps: [`http://a${run('/')}b`],
  },
  "the SDK's server-sent events": { valid: [samples.STREAM], read: (text) => drain(serverEvents(inChunks(text))) },
  "the dashboard's server-sent events": { valid: [samples.STREAM], read: eventIn, refusals: [SyntaxError] },
  'signing secrets': { valid: [samples.SECRET], read: decodeSecret },
  'the hooks file': {
    valid: samples.HOOKS_FILES,
    read: (text) => readManifest(new Source('hooks.yaml', Buffer.from(text)), { A: 'a' }, Expectation.ANYTHING),
    refusals: [Failure],
    longest: 10_000,
  },
  'variables in the hooks file': { valid: ['${A} $${B} ${C:-d}'], read: (text) => expand(text, { A: 'a' }) },
  JSONL: {
    valid: ['\ufeff{"a":"张"}\r\n\n{"b":2}\n'],
    read: (text) => drain(lines(inChunks(text), 50_000)),
    refusals: [Failure],
  },
  commands: { valid: ['@bot /say@bot "a b" --to=“c d” -- 「e」'], read: (text) => parseCommand(text, BOT) },
  'placeholders of commands': {
    valid: ['{{1}} {{--to|all}} {{ text }}'],
    read: (text) => fillPlaceholders(text, { command: parseCommand('/say a')! }),
    refusals: [UsageError],
  },
  'CQ codes': { valid: ['[CQ:at,qq=42] a &#91;b&amp; [CQ:image,file=a&#44;b,url=c]'], read: segmentsOf },
  'OneBot events': { valid: samples.ONEBOT_EVENTS, read: (text) => readEvent(json(text), BOT), refusals: [Problem] },
  'Telegram updates': {
    valid: samples.TELEGRAM_UPDATES,
    read: (text) => readUpdate(json(text), BOT),
    refusals: [Problem],
  },
  'splitting of replies': { valid: [samples.MARKDOWN], read: (text) => splitText(text, 4096) },
  'Markdown for cards': { valid: [samples.MARKDOWN], read: parseMarkdown, refusals: [CardRefusal], longest: 20_000 },
  'memory terms': { valid: ["Ann's 2 teas, 喜欢绿茶"], read: termsOf },
  'character sets of pages': {
    valid: ['<meta charset="gbk"><?xml encoding="utf-8"?>', 'text/html; charset=utf-8'],
    read: (text) => [decodePage(Buffer.from(text), 'text/html'), decodePage(Buffer.from('a'), text)],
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
  'pairing codes': { valid: ['ABCD-2345'], read: plainCode },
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
      ].map((displayName) => readEditorTitle({ displayName, title })),
    longest: 300,
  },
  'X11 text': { valid: ['a\u001b%G张\u001b%@\u001b-Aé'], read: (text) => decodeX11Text(Buffer.from(text)) },
  'POSIX paths': {
    valid: ['/a/b/../c', './d e'],
    read: (text) => isWithin('/a', spellOut(text, ['/a'], posix), posix),
    refusals: [ToolFailure],
  },
  'Windows paths': {
    valid: ['C:\\a\\b\\..\\c.txt', 'd e/f'],
    read: (text) => isWithin('C:\\a', spellOut(text, ['C:\\a'], win32), win32),
    refusals: [ToolFailure],
  },
  "the browser's addresses": {
    valid: samples.URLS,
    read: (text) => [readAddress(text), shownUrl(text), shownTitle(text)],
  },
  "the dashboard's exact JSON": {
    valid: samples.JSON_TEXTS,
    read(text) {
      exactText(parseExact<object>(`[${json(text).text}]`), 0);
      indented(text);
    },
    refusals: [Problem],
  },
  'typed numbers': {
    valid: ['-1,000.5e3', '１２ 000'],
    read: (text) => typed.readNumber(text, false),
    refusals: [typed.Mistyped],
  },
  'typed durations': { valid: ['1 h 30.5 min', '1,500'], read: typed.readDuration, refusals: [typed.Mistyped] },
  'typed lists': {
    valid: ['a, "b,\\"c" ，d\ne'],
    read: typed.readList,
    traps: [run('\n')],
    refusals: [typed.Mistyped],
  },
  "the SDK's exact JSON": { valid: samples.JSON_TEXTS, read: parseJson, refusals: [SyntaxError] },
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

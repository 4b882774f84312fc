import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS, type HookEvent, Json, newId, parseShape } from '#contracts';
import { Chain, type ChainHook } from '../chain.js';
import { compileFilter } from '../filter.js';
import { CompiledRule, RuleConfig } from '../kinds/rule.kind.js';
import { Pacer } from '../pace.js';
import { openTextStream } from './open-stream.js';
import { PRESETS } from './presets.js';
import { type TextStream, UNCHANGED_STREAM } from './text-stream.js';

/** Raise it to search harder: `STREAM_RUNS=50000`. */
const numRuns = Number(process.env.STREAM_RUNS ?? 500);

/** Put together here, so that this file holds nothing that looks like a live credential. */
const NOISE = 'aB3dE6gH9'.repeat(4);
const SK = ['sk', 'proj', NOISE].join('-');
const CARD = '4111 1111 1111 1111';
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;
const ALL_PRESETS = Object.keys(PRESETS).map((preset) => ({ preset }));

function rule(config: object, { filter, ...rest }: { filter?: string; shadow?: boolean } = {}): ChainHook {
  const policy = new CompiledRule(parseShape(RuleConfig, Json.of(config)));
  const hook = {
    id: newId('hook'),
    name: 'rule',
    revision: 1,
    configText: '',
    priority: 100,
    timeoutMs: 60_000,
    policy,
  };
  const compiled = filter === undefined ? undefined : compileFilter(filter, 'blocking');
  return { ...hook, shadow: false, onFailure: 'block', filter: compiled, ...rest };
}

const redacting = (...patterns: string[]) => rule({ redact: patterns.map((pattern) => ({ pattern })) });
const presets = rule({ redact: ALL_PRESETS });

function eventOf(type: string, data: object): HookEvent {
  return {
    id: 'evt_1',
    type,
    timestamp: '2025-01-01T00:00:00.000Z',
    sessionKey: null,
    actor: { type: 'key', id: 'key_1', name: 'bot' },
    metadata: Json.of({ source: 'proxy', userId: 'ada@b.example' }),
    data: Json.of(data),
    reply: null,
    verdict: null,
  };
}

/** Pauses where a test says, and not by the clock. */
class FixedPacer extends Pacer {
  constructor(private readonly isDue: () => boolean = () => false) {
    super();
  }

  override get due(): boolean {
    return this.isDue();
  }
}

function open(stages: ChainHook[][], pacer: Pacer = new FixedPacer()): TextStream | undefined {
  const chains = stages.map((hooks) => ({ event: eventOf('message.generate', { role: 'assistant' }), hooks }));
  return openTextStream(chains, { ...DEFAULT_LIMITS, chainMs: 60_000 }, pacer);
}

/** What each chunk released, and last what the end did. */
async function stream(stages: ChainHook[][], chunks: Iterable<string>, pacer?: Pacer): Promise<string[]> {
  const opened = open(stages, pacer) as TextStream;
  return [...Array.from(chunks, (chunk) => opened.push(chunk)), await opened.end()];
}

/** Undefined if a chain blocks it. */
async function whole(stages: ChainHook[][], text: string): Promise<string | undefined> {
  const host = { limits: DEFAULT_LIMITS, decide: () => expect.unreachable(), called() {}, filterFailed() {} };
  for (const hooks of stages) {
    const { event, verdict } = await new Chain(eventOf('agent.think', { content: text }), host).run(
      hooks,
      new FixedPacer(),
    );
    if (verdict !== 'allow') return undefined;
    text = event.data.get('content')?.value as string;
  }
  return text;
}

function split(text: string, sizes: number[]): string[] {
  const chunks: string[] = [];
  for (let at = 0; at < text.length; at += (chunks.at(-1) as string).length)
    chunks.push(text.slice(at, at + (sizes[chunks.length % sizes.length] as number)));
  return chunks;
}

describe('any chunks give what the chains make of the whole text', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });
  const textOf = (...groups: string[][]) =>
    fc
      .array(fc.oneof(...groups.map((group) => fc.constantFrom(...group))), { maxLength: 30, size: 'max' })
      .map((pieces) => pieces.join(''));
  const GAPS = [' ', ' ', ' ', '\n', '\t', ', ', '.', '-', '!', '，', '好', '😀', '\ud83d', 'é'];
  const JSON_PIECES = ['"', '"', '{', '}', '[', ']', ':', ',', '{"a":', '[1]', '": "', 'true', '1234', '4e3', '["'];
  const ESCAPES = String.raw`\ \n \" \\ \u0061 \u0020 \ud83d \ude00 % %20 %22 %5B %25 %2520 %5Cn %E5%A5%BD %61 = + C:\ %40`;
  const LAYERS = [JSON_PIECES, ESCAPES.split(' ')];

  async function expectSame(stages: ChainHook[][], text: string, chunkSizes: number[]) {
    const expected = await whole(stages, text);
    fc.pre(expected !== undefined && open(stages) !== undefined);
    for (const each of [[1], chunkSizes]) expect((await stream(stages, split(text, each))).join('')).toBe(expected);
  }

  const SECRETS = [
    SK,
    NOISE,
    CARD,
    '4111',
    '1111',
    '4111111111111111',
    '１',
    'a@b.example',
    '用户@例子.公司',
    '@',
    'b.cc',
  ];
  const LABELS = [
    ...'api key|api|key|secret|token|--token|Bearer|authorization: basic|x://|me:|[0]|=|: |\'|"token"'.split('|'),
    ...`${pem('BEGIN')}|${pem('END')}|----| BEGIN |PRIVATE KEY|1234567:AA|eyJabcdefghi.ab.|${'好'.repeat(70)}`.split(
      '|',
    ),
  ];
  const LABELLED = [
    `a[token][0] \t= '${NOISE}`,
    `Access Key  :  ${NOISE}`,
    `--api-key \t "${NOISE}"`,
    `bearer   ${NOISE}`,
    'Authorization : Basic abcdefghijklmnopq',
    'x://m(e:p!w,好@h',
    '4111 - 1111\n1111\u20131111',
    "o'b’好@例子.公司",
    '---- BEGIN A B PRIVATE KEY BLOCK ----',
    `["--token", "a!${NOISE}"]`,
  ];
  const presetRules = [presets, ...ALL_PRESETS.map((each) => rule({ redact: [each] }))];

  test.each([
    ['plain', []],
    ['encoded', LAYERS],
  ])('for the presets, in %s text', async (_, layers) => {
    const text = textOf(GAPS, SECRETS, LABELS, LABELLED, ...layers);
    const property = fc.asyncProperty(fc.constantFrom(...presetRules), text, sizes, (hook, given, chunkSizes) =>
      expectSame([[hook]], given, chunkSizes),
    );
    await fc.assert(property, { seed: 1, numRuns });
  });

  const atom = fc
    .tuple(
      fc.constantFrom(
        ...String.raw`a b ab \x20 \n . \s \S \w \W \d [^a] (?s:.) 好 😀 " , (?:a|b\x20) pin[:=]`.split(' '),
      ),
      fc.constantFrom('', '', '', '', '+', '*', '?', '*?', '{2}', '{4}'),
    )
    .map((parts) => parts.join(''));
  const anchor = fc.constantFrom('^', '$', '\\b', '\\B', '(?m:^)', '(?m:$)');
  const branch = fc.array(fc.oneof(atom, atom, anchor), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
  const pattern = fc.array(branch, { minLength: 1, maxLength: 2 }).map((branches) => branches.join('|'));
  const redaction = fc.record({ pattern, replacement: fc.constantFrom('#', '#', '', '[a, b]', '"', '%2') });
  const rules = (maxLength: number) =>
    fc.array(fc.array(redaction, { minLength: 1, maxLength }), { minLength: 1, maxLength });
  const WORDS = ['a', 'b', 'ab', 'a b', 'pin', '7', '[a, b]', 'x'.repeat(25)];

  test.each([
    ['one pattern, in plain text', 1, []],
    ['one pattern, in encoded text', 1, LAYERS],
    ['several patterns, rules and stages', 2, LAYERS],
  ])('for %s', async (_, most, layers) => {
    const stages = fc.array(rules(most), { minLength: 1, maxLength: most });
    const property = fc.asyncProperty(stages, textOf(GAPS, WORDS, ...layers), sizes, (given, text, chunkSizes) =>
      expectSame(
        given.map((stage) => stage.map((redact) => rule({ redact }))),
        text,
        chunkSizes,
      ),
    );
    await fc.assert(property, { seed: 2, numRuns });
  });

  test.each([
    ['^a', '[1]a b c, d \\n'],
    ['a$', '\\n b c, d a[1] b'],
    ['a$', '%255Cn b c a%5B1] b'],
    ['^a b$', 'x "a b"\n"a b"\n y'],
    ['a b', 'q=好，a+b C:\\，a\\u0020b'],
    ['😀 a', 'b \\ud83d\\ude00 a %F0%9F%98%80%20a 😀 a'],
    ['(?s)BEGIN.*?END', 'a BEGIN b\n c END d END'],
    ['password=\\S+', 'see {"password" : "a b", "n": 1} and {"name": "password", "value": "c"} too'],
  ])('where %s depends on text far away: %j', (source, text) => expectSame([[redacting(source)]], text, [3]));

  test('also when the work is put off at any point', async () => {
    const text = `Write to a@b.example, {"token": "${NOISE}"} or pay ${CARD}. `.repeat(100);
    const expected = await whole([[presets]], text);
    const property = fc.asyncProperty(sizes, fc.infiniteStream(fc.boolean()), async (chunkSizes, dues) => {
      const pacer = new FixedPacer(() => dues.next().value as boolean);
      expect((await stream([[presets]], split(text, chunkSizes), pacer)).join('')).toBe(expected);
    });
    await fc.assert(property, { seed: 3, numRuns: 10 });
  });
});

describe('what is held back', () => {
  test.each([
    ['a key', `${SK}`],
    ['a labelled key', `API key: ${NOISE}`],
    ['a card', CARD],
    ['an address', 'ada.king@b.example'],
    ['an encoded address', 'ada%2540b.example'],
    ['a private key', `${pem('BEGIN')}\n${NOISE} x\n${pem('END')}`],
    ['a value in JSON', `{"value": "a!b${NOISE}", "name": "token"}`],
  ])('no part of %s is released, and the text after it flows again', async (_, secret) => {
    const text = `Use ${secret} from now on, thanks`;
    const released = await stream([[presets]], text);
    expect(released.pop()).toBe('thanks');
    expect(`${released.join('')}thanks`).toBe(await whole([[presets]], text));
    expect(released.join('')).toContain('[redacted]');
  });

  test('prose is one word behind, however many patterns and stages it passes', async () => {
    const hooks = [presets, redacting('\\bhush-\\d+\\b', '(?i)project falcon', '^x', 'y$')];
    const chunks = ['The', ' well-known', ' fox', " isn't", ' here', '.', '\n\n', 'It', ' left'];
    const released = ['', 'The ', 'well-known ', 'fox ', "isn't ", '', 'here.\n\n', '', 'It ', 'left'];
    expect(await stream([hooks, hooks], chunks)).toEqual(released);
  });

  test('a word that no pattern can match is not held at all', async () => {
    const hooks = [rule({ redact: [{ preset: 'card' }] }), redacting('\\b\\d{3}-\\d{4}\\b', 'hush\\w+')];
    const chunks = ['Hello', ' wor', 'ld', ' hu', 'shed', ' hu', 'ge'];
    const released = ['Hello', ' wor', 'ld', ' ', '', '[redacted] ', 'huge', ''];
    expect(await stream([hooks, hooks], chunks)).toEqual(released);
  });

  test('a quotation is held until it ends', async () => {
    const released = await stream([[presets]], ['So ', '"be ', 'it," ', 'she ', 'said ', 'twice']);
    expect(released).toEqual(['So ', '', '', '"be it," she ', 'said ', '', 'twice']);
  });

  test('Chinese flows by the character, or by the clause where it could be an address', async () => {
    expect(await stream([[redacting('机密')]], '这是机密文件')).toEqual(['这', '是', '', '', '[redacted]文', '件', '']);
    expect(await stream([[presets]], ['你好', '，世', '界。'])).toEqual(['', '你好，', '世界。', '']);
    expect((await stream([[presets]], '好'.repeat(1000))).at(-1)?.length).toBeLessThan(150);
  });

  test('a character is never released in halves', async () => {
    const released = await stream([[presets]], 'a 😀 😀😀, b'.split(''));
    expect(released.filter((piece) => /\p{Cs}/u.test(piece))).toEqual([]);
  });

  test('text that cannot be searched is withheld', async () => {
    const deep = `a%${'25'.repeat(20)}40b.example`;
    expect((await stream([[presets]], ['Write to ', deep, ' or not'])).join('')).toBe('Write to [withheld]');
    const growing = rule({ redact: [{ pattern: 'a', replacement: 'b'.repeat(200) }] });
    expect(await stream([[growing]], ['x ', 'a'.repeat(6000), ' y'])).toEqual(['x ', '', '', '[withheld]']);
  });
});

describe('hostile text', () => {
  // With work that grew as the square of the length, any of these would outlast the test's own timeout.
  test.each(['a', '[', '[1,', '"a ', '{ ', ' ', '\\', '%2', '=,', '4111 ', 'token ', '-', pem('BEGIN'), '好'])(
    '%j, over and over, a character at a time',
    async (unit) => {
      const stages = [[presets, redacting('(?s)[a好 ].*z')]];
      const text = `${unit === '{ ' ? '' : '['}${unit.repeat(30_000 / unit.length)}`;
      expect((await stream(stages, text)).join('')).toBe(await whole(stages, text));
    },
  );

  test('a costly chunk is put off, and leaves the event loop free', async () => {
    const opened = open([[redacting('a.*b|a')]], new Pacer()) as TextStream;
    expect(opened.push(`${'a'.repeat(2000)}\n`)).toBe('');
    const rest = opened.end();
    expect(rest).toBeInstanceOf(Promise);
    expect(await rest).toBe(`${'[redacted]'.repeat(2000)}\n`);
  });
});

describe('which hooks let a text stream', () => {
  const outcomeOf = (...hooks: ChainHook[]) => {
    const opened = open([hooks]);
    return opened === UNCHANGED_STREAM ? 'passes' : opened ? 'redacts' : 'holds';
  };
  const redact = [{ preset: 'email' }];

  test.each([
    [{ redact }, undefined, 'redacts'],
    [{ redact, verdict: 'allow', context: 'Be brief.' }, undefined, 'redacts'],
    [{ redact }, 'metadata.source == "proxy" && data.role == "assistant"', 'redacts'],
    [{ redact }, 'type == "message.generate" || data.content.contains("a")', 'redacts'],
    [{ redact }, 'data.role == "user"', 'passes'],
    [{ redact }, 'data.content.contains("@")', 'holds'],
    [{ redact: [{ pattern: '(?:test|temp)=\\S+' }] }, undefined, 'redacts'],
    [{ redact: [{ pattern: 'content: .+' }] }, undefined, 'holds'],
    [{ redact: [{ preset: 'email', recordOnly: true }] }, 'data.content.contains("@")', 'passes'],
    [{ redact, verdict: 'ask' }, undefined, 'holds'],
    [{ verdict: 'mute' }, undefined, 'holds'],
    [{ reply: null }, undefined, 'holds'],
    [{ metadata: { seen: true } }, undefined, 'holds'],
    [{ data: { role: 'assistant', content: 'No.' } }, undefined, 'holds'],
    [{ block: true }, 'metadata.source == "proxy"', 'holds'],
    [{ block: true }, 'metadata.source == "mcp"', 'passes'],
    [{ block: true }, 'has(data.toolName) || type.startsWith("tool.")', 'passes'],
    [{ block: true }, 'data.content.contains("a") && data.role == "user"', 'passes'],
    [{ block: true }, 'data.content.contains("a") || data.role == "user"', 'holds'],
    [{ block: true }, 'has(data.content)', 'holds'],
    [{ block: true }, 'data["con" + "tent"] == "a"', 'holds'],
    [{ block: true }, 'data.exists(key, data[key] == "a")', 'holds'],
    [{ block: true }, 'reply.text == "a"', 'holds'],
    [{ block: true }, 'int(metadata.source) == 1', 'holds'],
  ])('the rule %j with the filter %s %s', (config, filter, expected) => {
    expect(outcomeOf(rule(config, { filter }))).toBe(expected);
  });

  test('a shadow hook has no say, and any other kind holds the text where it may match', () => {
    expect(outcomeOf(rule({ block: true }, { shadow: true }), rule({ redact }, { shadow: true }))).toBe('passes');
    expect(outcomeOf({ ...presets, policy: undefined })).toBe('holds');
    expect(outcomeOf({ ...rule({}, { filter: 'data.role == "user"' }), policy: undefined })).toBe('passes');
  });

  test('a filter on metadata that an earlier rule may redact holds the text', () => {
    const others = rule({ block: true }, { filter: 'metadata.userId != "ada@b.example"' });
    expect(outcomeOf(others, presets)).toBe('redacts');
    expect(outcomeOf(presets, others)).toBe('holds');
    expect(outcomeOf(presets, rule({ block: true }, { filter: 'metadata.source == "mcp"' }))).toBe('redacts');
  });

  test('a filter names the variables that it reads', () => {
    const reads = (source: string) => [...compileFilter(source).reads].toSorted();
    expect(reads('metadata.tags.exists(data, type(data) == string) && sessionKey != null')).toEqual([
      'metadata',
      'sessionKey',
    ]);
    expect(reads('data.tool.name == "a"')).toEqual(['data', 'type']);
  });
});

import { RE2JSSyntaxException } from 're2js';
import {
  attempt,
  checkEventData,
  eitherOf,
  Flag,
  type HookEvent,
  invalidFields,
  invalidField,
  item,
  Json,
  type Limits,
  List,
  errorMessage,
  OneOf,
  type Problem,
  rejectField,
  Text,
} from '#contracts';
import { Answer, type AppliedAnswer, applyAnswer, checkChangedEvent, readContext } from '../answer.js';
import { defineKind, type HookDraft, type Policy } from '../kind.js';
import { Pacer } from '../pace.js';
import { ANY_WEIGHT, MAX_PATTERN_WEIGHT, weighPattern } from '../pattern.js';
import { Re2Pattern } from '../redaction/re2-pattern.js';
import { type PresetName, PRESETS } from '../redaction/presets.js';
import { type Redaction, Redactor } from '../redaction/redactor.js';
import { EventTextCache, type TextSet } from '../redaction/texts.js';

export const DEFAULT_REPLACEMENT = '[redacted]';

export class RuleRedaction {
  static readonly conditions = eitherOf('pattern', 'preset');

  @Text({ description: 'What to find, in RE2 syntax. Give this or `preset`.', optional: true, min: 1, max: 2000 })
  pattern?: string;

  @OneOf({ description: 'A ready-made pattern.', optional: true, values: Object.keys(PRESETS) })
  preset?: PresetName;

  @Text({
    description: 'The literal text to put in place of each match.',
    optional: true,
    min: 0,
    max: 200,
    default: DEFAULT_REPLACEMENT,
  })
  replacement?: string;

  @Flag({
    description: "Masks only what is stored and delivered, and leaves the caller's copy alone.",
    default: false,
  })
  recordOnly?: boolean;
}

/** The answer to give, and what to redact. */
export class RuleConfig extends Answer {
  @List({
    description:
      'Patterns to replace, in this order, in the strings, numbers and keys of the data, metadata and reply.',
    of: item.nested(() => RuleRedaction),
    optional: true,
    max: 50,
  })
  redact?: RuleRedaction[];
}

export const ruleKind = defineKind<RuleConfig>({
  name: 'rule',
  description: 'Gives a fixed answer where its filter matches, and redacts text by pattern.',
  config: RuleConfig,
  modes: ['blocking'],
  defaultMode: 'blocking',
  local: true,
  check: checkConfig,
  policy: (config) => new CompiledRule(config),
  *prepare({ redact = [] }) {
    for (const redaction of redact) {
      // The policy reports a stored pattern that does not compile.
      attempt(() => compileRedaction(redaction));
      yield;
    }
  },
  weigh: (config) => CompiledRule.weigh(config),
  // The chain uses the policy. This gives the same result as an answer, for the route that tests a hook.
  async decide({ config, envelope: { event: before }, timeoutMs, services }) {
    const { event } = await new CompiledRule(config).evaluate(before, new EventTextCache(), timeoutMs, services.limits);
    let answer = Json.of(config).without('redact');
    for (const field of ['data', 'metadata', 'reply'] as const) {
      if (event[field] !== before[field]) answer = answer.with(field, event[field] ?? Json.NULL);
    }
    return { answer };
  },
});

/** What a pattern takes beside its instructions. */
const REDACTION_WEIGHT = 16;

/** A rule with its patterns compiled. */
export class CompiledRule implements Policy {
  readonly onlyRedacts: boolean;
  readonly alwaysAllows: boolean;
  readonly redactor?: Redactor;
  readonly recordOnlyRedactor?: Redactor;

  constructor(private readonly config: RuleConfig) {
    const { redact = [], block, verdict = 'allow', reply } = config;
    this.onlyRedacts = !config.data && !config.metadata && !reply;
    this.alwaysAllows = this.onlyRedacts && reply !== null && !block && verdict === 'allow';
    this.redactor = createRedactor(redact.filter(({ recordOnly }) => !recordOnly));
    this.recordOnlyRedactor = createRedactor(redact.filter(({ recordOnly }) => recordOnly));
  }

  static weigh({ redact = [] }: RuleConfig): number {
    const weights = redact.map(({ pattern }) => (pattern ? Math.min(weighPattern(pattern), MAX_PATTERN_WEIGHT) : 0));
    return weights.reduce((sum, weight) => sum + REDACTION_WEIGHT + weight, 0);
  }

  evaluate(
    input: HookEvent,
    texts: EventTextCache,
    timeoutMs: number,
    limits: Limits,
    pacer?: Pacer,
  ): AppliedAnswer | Promise<AppliedAnswer> {
    const applied = applyAnswer(input, this.config, limits);
    if (!this.redactor) return applied;
    const finish = (redacted: TextSet): AppliedAnswer => {
      const event = texts.replace(applied.event, redacted);
      if (event === applied.event) return applied;
      checkChangedEvent(event, limits);
      return { ...applied, event };
    };
    const redacted = this.redactor.redact(texts.of(applied.event), timeoutMs, limits, pacer);
    return redacted instanceof Promise ? redacted.then(finish) : finish(redacted);
  }
}

function createRedactor(entries: RuleRedaction[]): Redactor | undefined {
  return entries.length > 0 ? new Redactor(entries.map(compileRedaction)) : undefined;
}

const compiledRedactions = new WeakMap<RuleRedaction, Redaction>();

function compileRedaction(entry: RuleRedaction): Redaction {
  const { pattern = '', preset, replacement = DEFAULT_REPLACEMENT } = entry;
  const compiled = compiledRedactions.get(entry) ?? {
    finder: preset ? PRESETS[preset] : new Re2Pattern(pattern, ANY_WEIGHT),
    replacement,
  };
  compiledRedactions.set(entry, compiled);
  return compiled;
}

async function checkConfig({ config, events, services }: HookDraft<RuleConfig>): Promise<string[]> {
  checkAnswer(config, events);
  const warnings: string[] = [];
  const pacer = Pacer.forConfig(services.tenantId);
  for (const [index, redaction] of (config.redact ?? []).entries()) {
    if (redaction.pattern) await pacer.pause();
    warnings.push(...checkRedaction(redaction, `config.redact[${index}]`));
  }
  if (config.expiresInMs !== undefined && config.verdict !== 'ask') {
    warnings.push('config.expiresInMs does nothing unless config.verdict is "ask"');
  }
  return warnings;
}

function checkAnswer(config: RuleConfig, events: readonly string[]): void {
  const { block, verdict = 'block', data } = config;
  if (block && verdict !== 'block') {
    throw invalidField('config.block', `config.block contradicts config.verdict "${verdict}"; give only one of them`);
  }
  readContext(config, 'config.context');
  if (!data || data.kind === 'null') return;
  const errors = events.map((type) => checkEventData(type, data)).find((found) => found.length > 0);
  if (errors)
    throw invalidFields(errors.map(({ path, message }) => ({ path: `config.${path}`, message: `config.${message}` })));
}

function checkRedaction({ pattern, preset, replacement = '' }: RuleRedaction, path: string): string[] {
  if ((pattern === undefined) === (preset === undefined)) rejectField(path, 'must have either pattern or preset');
  const warnings: string[] = [];
  if (/\$[\d&{]|\\\d/.test(replacement)) warnings.push(`${path}.replacement is literal text; it cannot name a group`);
  if (pattern === undefined) return warnings;
  try {
    void new Re2Pattern(pattern);
  } catch (error) {
    throw invalidPatternError(`${path}.pattern`, pattern, error);
  }
  if (/^\/.+\/[gimsu]*$/.test(pattern)) {
    warnings.push(`${path}.pattern matches its slashes too; leave them out, and start with (?i) to ignore case`);
  }
  if (pattern.includes('\b')) warnings.push(`${path}.pattern has a backspace; in JSON, a word boundary is "\\\\b"`);
  return warnings;
}

function invalidPatternError(path: string, pattern: string, error: unknown): Problem {
  let advice = '';
  if (error instanceof RE2JSSyntaxException) {
    if (/\(\?<?[=!]|\\[1-9k]/.test(pattern)) advice = '; RE2 has no lookahead, lookbehind or backreferences';
    else if (pattern.includes('\\u')) advice = '; write a code point as \\x{e9}';
  }
  const cause = errorMessage(error).replace('error parsing regexp: ', '');
  return invalidField(path, `${path} is not a usable RE2 pattern: ${cause}${advice}`);
}

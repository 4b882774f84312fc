import { RE2JSSyntaxException } from 're2js';
import { checkEventData, invalid, invalidField, messageOf, type Problem } from '#contracts';
import { readContext } from '../../answer.js';
import type { Draft } from '../../kind.js';
import { Pacer } from '../../pace.js';
import { Pattern } from '../../redaction/pattern.js';
import type { RuleConfig, RuleRedaction } from './rule.config.js';

export async function checkConfig({ config, events }: Draft<RuleConfig>): Promise<string[]> {
  checkAnswer(config, events);
  const warnings: string[] = [];
  const pacer = new Pacer();
  for (const [index, redaction] of (config.redact ?? []).entries()) {
    if (pacer.due) await pacer.pause();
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
    throw invalid(errors.map(({ path, message }) => ({ path: `config.${path}`, message: `config.${message}` })));
}

function checkRedaction({ pattern, preset, replacement = '' }: RuleRedaction, path: string): string[] {
  if ((pattern === undefined) === (preset === undefined)) {
    throw invalidField(path, `${path} must have either pattern or preset`);
  }
  const warnings: string[] = [];
  if (/\$[\d&{]|\\\d/.test(replacement)) warnings.push(`${path}.replacement is literal text; it cannot name a group`);
  if (pattern === undefined) return warnings;
  try {
    void new Pattern(pattern);
  } catch (error) {
    throw unusable(`${path}.pattern`, pattern, error);
  }
  if (/^\/.+\/[gimsu]*$/.test(pattern)) {
    warnings.push(`${path}.pattern matches its slashes too; leave them out, and start with (?i) to ignore case`);
  }
  if (pattern.includes('\b')) warnings.push(`${path}.pattern has a backspace; in JSON, a word boundary is "\\\\b"`);
  return warnings;
}

function unusable(path: string, pattern: string, error: unknown): Problem {
  let advice = '';
  if (error instanceof RE2JSSyntaxException) {
    if (/\(\?<?[=!]|\\[1-9k]/.test(pattern)) advice = '; RE2 has no lookahead, lookbehind or backreferences';
    else if (pattern.includes('\\u')) advice = '; write a code point as \\x{e9}';
  }
  const cause = messageOf(error).replace('error parsing regexp: ', '');
  return invalidField(path, `${path} is not a usable RE2 pattern: ${cause}${advice}`);
}

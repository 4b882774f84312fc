import type { HookEvent, Limits } from '#contracts';
import { applyAnswer, checkChanged, type Judgement } from '../../answer.js';
import type { Policy } from '../../kind.js';
import { Pattern } from '../../redaction/pattern.js';
import { PRESETS } from '../../redaction/presets.js';
import { type Redaction, Redactor } from '../../redaction/redactor.js';
import type { EventTexts, Texts } from '../../redaction/texts.js';
import { DEFAULT_REPLACEMENT, type RuleConfig, type RuleRedaction } from './rule.config.js';

/** A rule with its patterns compiled. */
export class Rule implements Policy {
  readonly onlyRedacts: boolean;
  readonly redactor?: Redactor;
  readonly mask?: Redactor;

  constructor(private readonly config: RuleConfig) {
    const { redact = [] } = config;
    this.onlyRedacts = !config.data && !config.metadata && !config.reply;
    this.redactor = redactorOf(redact.filter(({ recordOnly }) => !recordOnly));
    this.mask = redactorOf(redact.filter(({ recordOnly }) => recordOnly));
  }

  judge(input: HookEvent, texts: EventTexts, timeoutMs: number, limits: Limits): Judgement | Promise<Judgement> {
    const judgement = applyAnswer(input, this.config, limits);
    if (!this.redactor) return judgement;
    const finish = (redacted: Texts): Judgement => {
      const event = texts.replace(judgement.event, redacted);
      if (event === judgement.event) return judgement;
      checkChanged(event, limits);
      return { ...judgement, event };
    };
    const redacted = this.redactor.redact(texts.of(judgement.event), timeoutMs, limits);
    return redacted instanceof Promise ? redacted.then(finish) : finish(redacted);
  }
}

function redactorOf(entries: RuleRedaction[]): Redactor | undefined {
  return entries.length > 0 ? new Redactor(entries.map(compile)) : undefined;
}

function compile({ pattern = '', preset, replacement = DEFAULT_REPLACEMENT }: RuleRedaction): Redaction {
  return { finder: preset ? PRESETS[preset] : new Pattern(pattern), replacement };
}

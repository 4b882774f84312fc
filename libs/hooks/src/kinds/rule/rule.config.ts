import { eitherOf, Flag, item, List, OneOf, Text } from '#contracts';
import { Answer } from '../../answer.js';
import { type PresetName, PRESETS } from '../../redaction/presets.js';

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
    optional: true,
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

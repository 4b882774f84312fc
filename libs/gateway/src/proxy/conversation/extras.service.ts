import { Injectable } from '@nestjs/common';
import { Json } from '#contracts';
import { hasNoMatch, isRedactingRule } from '#hooks';
import { Blocked } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { RedactionService } from '../../tenancy/index.js';
import { placeholderOf } from '../exchange.js';

/** Redacts what passes through the proxy but raises no event: tool definitions, citations, fields that it does not know. */
@Injectable()
export class ExtrasService {
  constructor(private readonly redaction: RedactionService) {}

  /** Redacts a value as if it were a message of these types. Undefined if no rule subscribes to them. */
  redactor(exchange: Exchange, types: readonly string[], role: string): ((value: Json) => Promise<Json>) | undefined {
    const { config } = exchange.caller;
    const rules = [...new Set(types.flatMap((type) => config.hooksFor(type).blocking))].filter(isRedactingRule);
    if (rules.length === 0) return undefined;
    return async (value) => {
      if (hasNoMatch(rules, value)) return value;
      const data = Json.of({ role, content: value.kind === 'string' ? value : value.text });
      const about = placeholderOf(exchange, types[0] as string, data);
      const redacted = await this.redaction.valueOrNothing(config, about, types, value);
      if (redacted) return redacted;
      throw new Blocked('a rule could not redact it in time, or it is escaped too many times over');
    };
  }
}

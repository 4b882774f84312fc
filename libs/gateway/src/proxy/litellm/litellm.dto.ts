import { Exact, item, type Json, List, OneOf, Text } from '#contracts';

/** For the documentation only: LiteLLM sends more fields, and null for those that it does not have. */
export class LiteLlmCallDto {
  @OneOf({ description: 'Whether this is before or after the call to the model.', values: ['request', 'response'] })
  input_type!: 'request' | 'response';

  @List({ description: 'The texts that LiteLLM can replace.', of: item.text(), optional: true })
  texts?: string[];

  @Exact({ description: "A request's messages, as chat completions have them.", optional: true })
  structured_messages?: Json;

  @Exact({ description: "A request's tool definitions.", optional: true })
  tools?: Json;

  @Exact({ description: 'Tool calls, as chat completions have them.', optional: true })
  tool_calls?: Json;
}

export class LiteLlmVerdictDto {
  @OneOf({ description: 'What LiteLLM is to do.', values: ['NONE', 'GUARDRAIL_INTERVENED', 'BLOCKED'] })
  action!: 'NONE' | 'GUARDRAIL_INTERVENED' | 'BLOCKED';

  @Text({ description: 'Why it was blocked.', optional: true })
  blocked_reason?: string;

  @List({ description: 'All of the texts, if hooks changed any.', of: item.text(), optional: true })
  texts?: string[];

  @Exact({ description: 'All of the messages, if `texts` cannot hold the changes.', optional: true })
  structured_messages?: Json;

  @Exact({ description: 'All of the tool definitions, if hooks changed any.', optional: true })
  tools?: Json;
}

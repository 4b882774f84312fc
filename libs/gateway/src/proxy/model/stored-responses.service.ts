import { Injectable } from '@nestjs/common';
import { Json } from '#contracts';
import { OWN_MARK, stringAt } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { ProxyRecordsStore } from '../conversation/proxy-records.store.js';

/** What Hookline knows of a response, and the provider does not. */
export interface StoredResponse {
  sessionKey?: string;
  /** The provider still waits for the results of these calls, which the client never saw. */
  refusedCalls: { callId: string; reason: string }[];
  /** For an answer that Hookline gave: the provider's last response before it. */
  previousId?: string;
}

/** With OpenAI's Responses, a request may name an earlier response or a conversation in place of its history. */
@Injectable()
export class StoredResponsesService {
  constructor(private readonly records: ProxyRecordsStore) {}

  async find(exchange: Exchange, body: Json): Promise<StoredResponse | undefined> {
    const id = conversationOf(body) ?? stringAt(body, 'previous_response_id');
    return id === undefined ? undefined : this.records.findOne(this.keyOf(exchange, id));
  }

  save(exchange: Exchange, body: Json, id: string, eventId: string, response: StoredResponse): Promise<void> {
    return this.records.save(
      exchange.caller.tenantId,
      this.keyOf(exchange, conversationOf(body) ?? id),
      eventId,
      response,
    );
  }

  private keyOf({ caller, customerId }: Exchange, id: string): string {
    return this.records.keyOf(caller.tenantId, 'response', customerId, id);
  }
}

function conversationOf(body: Json): string | undefined {
  return stringAt(body, 'conversation') ?? stringAt(body, 'conversation', 'id');
}

/** The id that the provider knows, of the response that this request follows. */
export function previousIdOf(body: Json, previous: StoredResponse | undefined): string | undefined {
  const id = stringAt(body, 'previous_response_id');
  return previous && id?.includes(OWN_MARK) ? previous.previousId : id;
}

/** The request as a continuation of what the provider has stored. */
export function continuing(body: Json, previous: StoredResponse): Json {
  const id = previousIdOf(body, previous);
  const named =
    id === undefined ? body.without('previous_response_id') : body.with('previous_response_id', Json.of(id));
  if (previous.refusedCalls.length === 0) return named;
  const input = body.get('input');
  const items = input?.items() ?? (input?.kind === 'string' ? [{ role: 'user', content: input }] : []);
  const results = previous.refusedCalls.map(({ callId, reason }) => ({
    type: 'function_call_output',
    call_id: callId,
    output: `The call was not allowed: ${reason}`,
  }));
  return named.with('input', Json.of([...results, ...items]));
}

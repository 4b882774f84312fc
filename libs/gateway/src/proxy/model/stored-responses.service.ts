import { Injectable } from '@nestjs/common';
import { Json } from '#contracts';
import { OWN_MARK, stringAt } from '#proxy';
import type { Exchange } from '../../events/index.js';
import { ProxyRecordsStore } from '../conversation/proxy-records.store.js';

/** The provider still waits for the result of this call, which the client never saw. */
export interface RefusedCall {
  callId: string;
  reason: string;
}

/** What Hookline knows of a response, and the provider does not. */
interface StoredResponse {
  sessionKey?: string;
  refusedCalls: RefusedCall[];
  /** For an answer that Hookline gave: the provider's last response before it. */
  previousId?: string;
}

/** What a request continues. Its `previousId` is one that the provider knows. */
export interface Thread extends StoredResponse {
  conversationId?: string;
  /** The provider will keep the answer, so the next request may name it. */
  isStored: boolean;
}

/** With OpenAI's Responses, a request may name an earlier response or a conversation in place of its history. */
@Injectable()
export class StoredResponsesService {
  constructor(private readonly records: ProxyRecordsStore) {}

  async threadOf(exchange: Exchange, body: Json): Promise<Thread> {
    const conversationId = stringAt(body, 'conversation') ?? stringAt(body, 'conversation', 'id');
    const namedId = stringAt(body, 'previous_response_id');
    const id = conversationId ?? namedId;
    const known = id === undefined ? undefined : await this.records.findOne<StoredResponse>(this.keyOf(exchange, id));
    const previousId = known && namedId?.includes(OWN_MARK) ? known.previousId : namedId;
    return { refusedCalls: [], ...known, previousId, conversationId, isStored: body.get('store')?.text !== 'false' };
  }

  /** With no event there is nothing with which the record could be erased, so none is made. */
  async save(
    exchange: Exchange,
    thread: Thread,
    id: string,
    eventId: string | undefined,
    known: StoredResponse,
  ): Promise<void> {
    if (eventId === undefined) return;
    const key = this.keyOf(exchange, thread.conversationId ?? id);
    await this.records.save(exchange.caller.tenantId, key, eventId, { ...known, sessionKey: exchange.sessionKey });
  }

  private keyOf({ caller, customerId }: Exchange, id: string): string {
    return this.records.keyOf(caller.tenantId, 'response', customerId, id);
  }
}

/** The request as a continuation of what the provider has stored. */
export function continuing(body: Json, { previousId, refusedCalls }: Thread): Json {
  const changes = new Map<string, Json | undefined>();
  if (previousId !== stringAt(body, 'previous_response_id')) {
    changes.set('previous_response_id', previousId === undefined ? undefined : Json.of(previousId));
  }
  if (refusedCalls.length > 0) {
    const input = body.get('input');
    const items = input?.items() ?? (input?.kind === 'string' ? [{ role: 'user', content: input }] : []);
    const results = refusedCalls.map(({ callId, reason }) => ({
      type: 'function_call_output',
      call_id: callId,
      output: `The call was not allowed: ${reason}`,
    }));
    changes.set('input', Json.of([...results, ...items]));
  }
  return body.edit(changes);
}

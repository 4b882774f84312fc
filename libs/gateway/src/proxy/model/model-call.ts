import type { FastifyRequest } from 'fastify';
import { type Connection, type Json } from '#contracts';
import { type Egress, EgressError, type EgressRequest, type EgressResponse } from '#egress';
import { findAttachments } from '#hooks';
import { estimateTokens, type Usage } from '#llm';
import { UpstreamFailure } from '#proxy';
import type { ClientResponse } from '../client-response.js';
import { upstreamRequest } from './upstream.js';

export interface ModelCall {
  connection: Connection;
  /** Under the connection's base URL. */
  path: string;
  client: FastifyRequest;
  response: ClientResponse;
  body?: Buffer;
  streamBody?: EgressRequest['streamBody'];
}

/** Calls the provider until it has answered or the client has gone. Throws an UpstreamFailure if it gives no answer. */
export async function callProvider(egress: Egress, call: ModelCall): Promise<EgressResponse> {
  const { connection, path, client, response, body, streamBody } = call;
  const request = upstreamRequest(connection, path, client, body);
  request.streamBody = streamBody;
  request.onStart = (abort): void => response.onClose(abort);
  const where = `the connection ${JSON.stringify(connection.name)}`;
  try {
    const answer = await egress.request(request);
    if (answer.truncated)
      throw new UpstreamFailure(`the answer from ${where} is larger than ${request.maxBytes} bytes`);
    if (answer.status < 300 || answer.status >= 400) return answer;
    // The client would follow it, with its key and the text that hooks have not redacted.
    throw new UpstreamFailure(`${where} answered with a redirect, which is not followed; correct its baseUrl`);
  } catch (error) {
    throw error instanceof EgressError ? new UpstreamFailure(`${where} gave no whole answer: ${error.message}`) : error;
  }
}

const ATTACHMENT_TOKENS = 1500;

/** A rough count of a request's input. */
export function estimateInput(body: Json): number {
  const attachments = findAttachments(body);
  return attachments.reduce((sum, text) => sum + ATTACHMENT_TOKENS - estimateTokens(text), estimateTokens(body.text));
}

const CHARACTERS_PER_TOKEN = 4;

/** For a provider that gave no count, as in a stream for which the client asked for none, or one that was cut off. */
export function estimateUsage(body: Json, outputLength: number, counted?: Usage): Usage {
  const outputTokens = Math.max(counted?.outputTokens ?? 0, Math.ceil(outputLength / CHARACTERS_PER_TOKEN));
  const input = counted ?? { inputTokens: estimateInput(body), cacheReadTokens: 0, cacheWriteTokens: 0 };
  return { ...input, outputTokens, estimated: true };
}

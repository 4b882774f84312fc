import { type Connection, providerUrl } from '#contracts';
import type { Egress } from '#egress';
import {
  explainStatus,
  extraPathAdvice,
  failed,
  getJson,
  passed,
  type ProbeResult,
  requestHeaders,
  unexpectedAnswer,
} from './probe-helpers.js';

interface ModelList {
  data?: unknown;
  object?: unknown;
  error?: { code?: unknown } | null;
}

export async function probeOpenAi(connection: Connection, egress: Egress): Promise<ProbeResult> {
  const baseUrl = providerUrl(connection);
  const { status, body } = await listModels(egress, `${baseUrl}/models`, requestHeaders(connection));
  if (status === 200 && Array.isArray(body?.data)) {
    const isLlamaCpp = (body.data as ({ owned_by?: unknown } | null)[])[0]?.owned_by === 'llamacpp';
    const result = isLlamaCpp ? await probeLlamaCpp(connection, egress, baseUrl) : undefined;
    return result ?? passed('the server took the request and lists its models');
  }
  if (status === 200 && body?.object === 'list') return failed('the server has no models; install one there');
  const fix =
    extraPathAdvice(baseUrl, /(?<=\/v1)\/v1$|\/(?:chat\/completions|responses|models)$/) ??
    (/\/v\d\w*(?:\/|$)/.test(new URL(baseUrl).pathname) ? undefined : 'baseUrl usually ends in /v1');
  return explainStatus(status, connection) ?? unexpectedAnswer(status, 'an OpenAI-compatible API', fix);
}

/** llama.cpp lists its models without a key, and silently drops tools if the chat template does not support them. */
async function probeLlamaCpp(
  connection: Connection,
  egress: Egress,
  baseUrl: string,
): Promise<ProbeResult | undefined> {
  const { status, body } = await getJson<{ chat_template_caps?: { supports_tools?: unknown } }>(
    egress,
    `${baseUrl.replace(/\/v1$/, '')}/props`,
    requestHeaders(connection),
  );
  if (status === 401) return explainStatus(status, connection);
  if (body?.chat_template_caps?.supports_tools !== false) return undefined;
  return passed("the server lists its model, whose chat template has no tools: an agent's tools would never be called");
}

export async function probeAnthropic(connection: Connection, egress: Egress): Promise<ProbeResult> {
  const baseUrl = providerUrl(connection);
  const headers = { 'anthropic-version': '2023-06-01', ...requestHeaders(connection, 'x-api-key') };
  const { status, body } = await listModels(egress, `${baseUrl}/v1/models`, headers);
  if (status === 200 && Array.isArray(body?.data)) {
    // Some servers speak both protocols, and have one list for the two.
    return body.object === 'list'
      ? passed(
          "the server lists its models as OpenAI does; if it does not speak Anthropic's API too, use the kind openai",
        )
      : passed('the server took the request and lists its models');
  }
  const fix = extraPathAdvice(baseUrl, /(?:\/v1)+(?:\/messages|\/models)?$/);
  return explainStatus(status, connection) ?? unexpectedAnswer(status, "Anthropic's API", fix);
}

/**
 * Asks a model service for its models. Together AI answers with a bare array, and some services answer 200 with the
 * failure's status in the body.
 */
async function listModels(
  egress: Egress,
  url: string,
  headers: Record<string, string>,
): Promise<{ status: number; body?: ModelList | null }> {
  const { status, body } = await getJson<ModelList | { id?: unknown; object?: unknown }[]>(egress, url, headers);
  if (Array.isArray(body)) return { status, body: body[0]?.object === 'model' ? { data: body } : undefined };
  const code = Number(body?.error?.code);
  return { status: status === 200 && code >= 400 && code < 600 ? code : status, body };
}

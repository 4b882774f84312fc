import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { listModels } from './model-list.js';
import { fails, type Finding, getJson, headersOf, notThatService, statusFault, surplusPath, works } from './probe.js';

const MAKERS_URL = 'https://api.openai.com/v1';

export async function probeOpenAi(connection: Connection, egress: Egress): Promise<Finding> {
  const baseUrl = connection.baseUrl ?? MAKERS_URL;
  const { status, body } = await listModels(egress, `${baseUrl}/models`, headersOf(connection));
  if (status === 200 && Array.isArray(body?.data)) {
    const isLlamaCpp = (body.data as ({ owned_by?: unknown } | null)[])[0]?.owned_by === 'llamacpp';
    const finding = isLlamaCpp ? await probeLlamaCpp(connection, egress, baseUrl) : undefined;
    return finding ?? works('the server took the request and lists its models');
  }
  if (status === 200 && body?.object === 'list') return fails('the server has no models; install one there');
  const fix =
    surplusPath(baseUrl, /(?<=\/v1)\/v1$|\/(?:chat\/completions|responses|models)$/) ??
    (/\/v\d\w*(?:\/|$)/.test(new URL(baseUrl).pathname) ? undefined : 'baseUrl usually ends in /v1');
  return statusFault(status, connection) ?? notThatService(status, 'an OpenAI-compatible API', fix);
}

/** llama.cpp lists its models to anyone, and leaves the tools out in silence if the chat template has no place for them. */
async function probeLlamaCpp(connection: Connection, egress: Egress, baseUrl: string): Promise<Finding | undefined> {
  const { status, body } = await getJson<{ chat_template_caps?: { supports_tools?: unknown } }>(
    egress,
    `${baseUrl.replace(/\/v1$/, '')}/props`,
    headersOf(connection),
  );
  if (status === 401) return statusFault(status, connection);
  if (body?.chat_template_caps?.supports_tools !== false) return undefined;
  return works("the server lists its model, whose chat template has no tools: an agent's tools would never be called");
}

import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { listModels } from './model-list.js';
import { type Finding, headersOf, notThatService, statusFault, surplusPath, works } from './probe.js';

const MAKERS_URL = 'https://api.anthropic.com';

export async function probeAnthropic(connection: Connection, egress: Egress): Promise<Finding> {
  const baseUrl = connection.baseUrl ?? MAKERS_URL;
  const headers = { 'anthropic-version': '2023-06-01', ...headersOf(connection, 'x-api-key') };
  const { status, body } = await listModels(egress, `${baseUrl}/v1/models`, headers);
  if (status === 200 && Array.isArray(body?.data)) {
    // Some servers speak both protocols, and have one list for the two.
    return body.object === 'list'
      ? works(
          "the server lists its models as OpenAI does; if it does not speak Anthropic's API too, use the kind openai",
        )
      : works('the server took the request and lists its models');
  }
  const fix = surplusPath(baseUrl, /(?:\/v1)+(?:\/messages|\/models)?$/);
  return statusFault(status, connection) ?? notThatService(status, "Anthropic's API", fix);
}

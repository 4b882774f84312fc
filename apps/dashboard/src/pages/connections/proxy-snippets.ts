import { shellQuote } from '../../shared/curl.js';

/** The kinds of connection that an app can reach through the proxy. */
export type ProxyKind = 'openai' | 'anthropic' | 'mcp';

export interface ProxyTarget {
  name: string;
  kind: ProxyKind;
}

const SDKS = {
  openai: { pythonModule: 'openai', npmPackage: 'openai', client: 'OpenAI', variable: 'OPENAI' },
  anthropic: { pythonModule: 'anthropic', npmPackage: '@anthropic-ai/sdk', client: 'Anthropic', variable: 'ANTHROPIC' },
};

export function isProxyKind(kind: string): kind is ProxyKind {
  return kind === 'mcp' || Object.hasOwn(SDKS, kind);
}

/**
 * The name is encoded down to letters, digits, `-._~` and `%`, so the URL can stand between quotes in any language.
 * Undefined for "." and "..", which a client would take for steps in the path, however they are encoded.
 */
export function proxyUrl(origin: string, { name, kind }: ProxyTarget): string | undefined {
  if (/^\.\.?$/.test(name)) return undefined;
  const segment = encodeURIComponent(name).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return `${origin}/v1/proxy/${segment}${kind === 'mcp' ? '/mcp' : ''}`;
}

/** What to change in a client, by language. Without `apiKey` it reads the key from the environment. */
export function proxySnippets(url: string, { name, kind }: ProxyTarget, apiKey?: string): Record<string, string> {
  if (kind === 'mcp') return mcpSnippets(url, name, apiKey);
  const { pythonModule, npmPackage, client, variable } = SDKS[kind];
  return {
    Python: `${apiKey ? '' : 'import os\n'}from ${pythonModule} import ${client}

client = ${client}(
    base_url="${url}",
    api_key=${apiKey ? `"${apiKey}"` : 'os.environ["HOOKLINE_API_KEY"]'},
)
`,
    TypeScript: `import ${client} from '${npmPackage}';

const client = new ${client}({
  baseURL: '${url}',
  apiKey: ${apiKey ? `'${apiKey}'` : 'process.env.HOOKLINE_API_KEY'},
});
`,
    Environment: `export ${variable}_BASE_URL=${shellQuote(url)}
export ${variable}_API_KEY=${apiKey ? shellQuote(apiKey) : '"$HOOKLINE_API_KEY"'}
`,
  };
}

function mcpSnippets(url: string, name: string, apiKey: string | undefined): Record<string, string> {
  // Clients put a server's name before those of its tools, and models take only these characters there.
  const serverName = name.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '') || 'hookline';
  const server = { type: 'http', url, headers: { Authorization: `Bearer ${apiKey ?? '${HOOKLINE_API_KEY}'}` } };
  return {
    'Client config': `${JSON.stringify({ mcpServers: { [serverName]: server } }, null, 2)}\n`,
    Python: `${apiKey ? '' : 'import os\n'}import httpx2
from mcp.client.streamable_http import streamable_http_client

headers = {"Authorization": ${apiKey ? `"Bearer ${apiKey}"` : '"Bearer " + os.environ["HOOKLINE_API_KEY"]'}}
transport = streamable_http_client(
    "${url}",
    http_client=httpx2.AsyncClient(headers=headers, timeout=300),
)
`,
    TypeScript: `import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const transport = new StreamableHTTPClientTransport(
  new URL('${url}'),
  { requestInit: { headers: { Authorization: ${apiKey ? `'Bearer ${apiKey}'` : '`Bearer ${process.env.HOOKLINE_API_KEY}`'} } } },
);
`,
  };
}

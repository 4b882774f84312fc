const SAMPLE_EVENT = { type: 'message.receive', sessionKey: 'demo', data: { role: 'user', content: 'hello' } };

interface Welcome {
  url: string;
  /** Undefined once the first tenant's key has been revoked or lost. */
  apiKey: string | undefined;
  adminKeyPlace: string;
  signInPath: string;
}

export function formatWelcome(
  { url, apiKey, adminKeyPlace, signInPath }: Welcome,
  platform = process.platform,
): string {
  const lines = [
    `Hookline is ready at ${url}`,
    '',
    `  Dashboard  ${url}${signInPath}`,
    '             (signs in once, within 15 minutes; after that, sign in with a key)',
    `  API docs   ${url}/docs`,
    `  API key    ${apiKey ?? 'none is kept here; use one of yours, or make a tenant with the admin key'}`,
    `  Admin key  in ${adminKeyPlace}`,
  ];
  if (apiKey) lines.push('', 'Send an event:', '', `  ${curlLine(url, apiKey, platform)}`);
  return `\n${lines.join('\n')}\n\n`;
}

function curlLine(url: string, apiKey: string, platform: NodeJS.Platform): string {
  const quote = (text: string): string => (platform === 'win32' ? `"${text.replaceAll('"', '\\"')}"` : `'${text}'`);
  // The brackets of an IPv6 address are a pattern to both the shell and curl.
  const target = url.includes('[') ? `-g ${quote(`${url}/v1/events`)}` : `${url}/v1/events`;
  const headers = [`Authorization: Bearer ${apiKey}`, 'Content-Type: application/json'];
  return [
    'curl',
    target,
    ...headers.map((header) => `-H ${quote(header)}`),
    '-d',
    quote(JSON.stringify(SAMPLE_EVENT)),
  ].join(' ');
}

/** A server can listen on a wildcard address, but a client needs a real one. */
export function reachableUrl(url: string): string {
  return url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
}

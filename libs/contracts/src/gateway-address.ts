/** The base URL for `/v1/…` paths. Undefined unless `typed` is an http(s) URL with no credentials or query. */
export function parseGatewayAddress(typed: string): string | undefined {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '').replace(/\/v1$/, '');
}

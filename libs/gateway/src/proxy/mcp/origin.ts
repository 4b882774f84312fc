import { isLoopbackHost } from '#egress';

/**
 * MCP has servers refuse web pages of other sites, which could otherwise reach a local one by DNS rebinding. Desktop
 * apps send no Origin, or one with a scheme of their own.
 */
export function isAllowedOrigin(origin: string | undefined, publicUrl: string | undefined): boolean {
  if (origin === undefined) return true;
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return true;
  return url.origin === publicUrl || isLoopbackHost(url.hostname.replace(/^\[|\]$/g, ''));
}

import createOpenApiClient, { type Client } from 'openapi-fetch';
import type { components, paths } from './generated/api.js';
import { toHeaderBytes } from './http/transport.js';

export type Schemas = components['schemas'];
export type HooklineClient = Client<paths>;

export interface ClientOptions {
  /** Where Hookline listens, such as `http://127.0.0.1:4665`. */
  url: string;
  apiKey: string;
  /** With the admin key: the id or externalId of the tenant to act as. */
  tenant?: string;
}

/** A typed client for every route in the OpenAPI document. */
export function createClient({ url, apiKey, tenant }: ClientOptions): HooklineClient {
  const headers = { authorization: `Bearer ${apiKey}`, 'hookline-tenant': tenant && toHeaderBytes(tenant) };
  return createOpenApiClient<paths>({ baseUrl: url.replace(/(?<!\/)\/+$/, ''), headers });
}

import type { Egress } from '#egress';
import { getJson } from './probe.js';

interface ModelList {
  data?: unknown;
  object?: unknown;
  error?: { code?: unknown } | null;
}

/** Asks a model service for its models. Together gives a bare list, and some give a failure's status only in the body. */
export async function listModels(
  egress: Egress,
  url: string,
  headers: Record<string, string>,
): Promise<{ status: number; body?: ModelList | null }> {
  const { status, body } = await getJson<ModelList | { id?: unknown; object?: unknown }[]>(egress, url, headers);
  if (Array.isArray(body)) return { status, body: body[0]?.object === 'model' ? { data: body } : undefined };
  const code = Number(body?.error?.code);
  return { status: status === 200 && code >= 400 && code < 600 ? code : status, body };
}

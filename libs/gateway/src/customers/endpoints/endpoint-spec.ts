// An endpoint is an async `http` hook whose fields are in one flat object. This file translates between the two, and
// checks what holds only for an endpoint.
import { invalidFields, Json, Problem, rejectField } from '#contracts';
import type { Egress } from '#egress';
import { checkHttpConfig, compileFilter, type HttpConfig } from '#hooks';
import type { Rows } from '#platform';
import {
  changedHook,
  type CheckedHook,
  healthDto,
  hiddenConfig,
  type HookSpec,
  newHook,
  type StoredHook,
  type UpdateHookDto,
} from '../../hooks/index.js';
import type { Catalog } from '../../tenancy/index.js';
import { checkPatterns } from '../catalog-patterns.js';
import type { CreateEndpointDto, EndpointDto, UpdateEndpointDto } from './endpoints.dto.js';

export type EndpointSpec = HookSpec & { description: string | null };

export interface StoredEndpoint extends StoredHook {
  spec: EndpointSpec;
}

const HIDDEN_VARIABLES = ['metadata', 'actor', 'reply'];
/** A tenth of what a hook's patterns may weigh, since thousands of endpoints are in memory at once. */
const MAX_FILTER_WEIGHT = 3000;
/** Else one event could be made into a burst of requests to somebody else's server. */
const PORTAL_RETRIES = { max: 10, minDelayMs: 1000 };

export function newEndpoint(id: string, request: CreateEndpointDto): EndpointSpec {
  const { config, description, settings } = split(request);
  const hook = { events: ['*'], ...settings, name: id, kind: 'http', config: Json.of(config) };
  return { ...newHook(hook), verdicts: [], description: description || null };
}

export function changedEndpoint(stored: EndpointSpec, request: UpdateEndpointDto): EndpointSpec {
  const { config, description = stored.description, settings } = split(request);
  const changesConfig = Object.values(config).some((value) => value !== undefined);
  const spec = changedHook(stored, { ...settings, config: changesConfig ? Json.of(config) : undefined });
  return { ...spec, description: description || null };
}

function split({ url, headers, signature, secret, oauth2, tls, description, ...settings }: UpdateEndpointDto): {
  config: object;
  description?: string | null;
  settings: UpdateHookDto;
} {
  return { config: { url, headers, signature, secret, oauth2, tls }, description, settings };
}

export interface EndpointRules {
  egress: Egress;
  catalog: Catalog;
  byPortal: boolean;
}

/** What is not being changed is not checked again, so that an endpoint can always be paused or disabled. */
export function checkEndpoint(spec: EndpointSpec, rules: EndpointRules, stored?: EndpointSpec): CheckedHook {
  checkPatterns(spec.events, rules.catalog, (index) => `events[${index}]`, stored?.events);
  if (spec.filter !== null && spec.filter !== stored?.filter) checkFilter(spec.filter);
  if (rules.byPortal && String(spec.retryDelaysMs) !== String(stored?.retryDelaysMs))
    checkPortalRetries(spec.retryDelaysMs);
  if (spec.config !== stored?.config) checkHttpConfig(spec.config as HttpConfig, rules.egress);
  const { secret, ...config } = spec.config as HttpConfig;
  return { spec: { ...spec, config }, secret, warnings: [] };
}

function checkFilter(filter: string): void {
  const { reads } = compileFilter(filter, 'async', MAX_FILTER_WEIGHT);
  const hidden = HIDDEN_VARIABLES.find((name) => reads.has(name));
  if (hidden) rejectField('filter', `reads ${hidden}, which an endpoint does not get; use type, sessionKey and data`);
}

function checkPortalRetries(delaysMs: number[]): void {
  const { max, minDelayMs } = PORTAL_RETRIES;
  if (delaysMs.length > max || delaysMs.some((ms) => ms < minDelayMs))
    rejectField(
      'retryDelaysMs',
      `set through the portal may have at most ${max} waits, each of at least ${minDelayMs} ms`,
    );
}

/** The hook's checks name a field as `config.url`, where an endpoint has `url`. */
export function withFlatPaths<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Problem) || !error.errors) throw error;
    const flat = (text: string): string => text.replaceAll(/(?<=^| )config\.(?=\w)/g, '');
    throw invalidFields(error.errors.map(({ path, message }) => ({ path: flat(path), message: flat(message) })));
  }
}

export function endpointDto({ row, spec, publicKey }: StoredEndpoint): EndpointDto {
  const { url, headers = {}, signature = 'hmac', oauth2 = null, tls = null } = hiddenConfig(spec) as HttpConfig;
  const { events, description, filter, enabled, paused, ordered, rateLimit, concurrency, timeoutMs, retryDelaysMs } =
    spec;
  return {
    id: row.id,
    url,
    events,
    description,
    filter,
    enabled,
    paused,
    ordered,
    rateLimit,
    concurrency,
    timeoutMs,
    retryDelaysMs,
    headers,
    signature,
    publicKey,
    oauth2,
    tls,
    disabledReason: row.disabledReason,
    health: healthDto(row.state as Rows.HookState),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

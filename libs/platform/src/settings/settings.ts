import { isIPv4 } from 'node:net';
import { closest, distance } from 'fastest-levenshtein';
import type { Limits } from '#contracts';
import { EgressProxy, type Network } from '#egress';
import { namingVariable } from './startup-error.js';
import { KNOWN_NAMES, LIMIT_VARIABLES, NEW_SECRET_KEY, VARIABLES, type Variable } from './variables.js';

type Environment = Readonly<Record<string, string | undefined>>;
type Values<Table> = { [Name in keyof Table]: Table[Name] extends Variable<infer T> ? T : never };

export interface Settings extends Values<typeof VARIABLES> {
  /** What every request may reach besides public addresses, whoever chose its address. */
  allowNetworks: Network[];
  /** Whether a tenant with `allowLoopback` reaches loopback too. Only in a local start that names no networks. */
  grantsLoopback: boolean;
  /** The egress proxy, if there is one. */
  proxy: EgressProxy | undefined;
  /** The operator's retention is a ceiling; the built-in default is not. */
  maxRetentionDays: number | null;
  limits: Limits;
  /** Likely mistakes that do not stop the start. */
  warnings: string[];
}

export type Service = 'api' | 'hook-worker' | 'agent-worker';

export type ServiceSettings = Settings & { databaseUrl: string; adminKey: string; secretKey: string };

export function readSettings(env: Environment): Settings {
  const values = readTable(VARIABLES, env);
  const isLocal = !values.databaseUrl && isLoopback(values.host);
  const { proxyUrl: url, noProxy, proxyResolves: resolves } = values;
  return {
    ...values,
    proxy: url === undefined ? undefined : new EgressProxy({ url, noProxy, resolves }),
    allowNetworks: values.allowNetworks ?? [],
    grantsLoopback: isLocal && values.allowNetworks === undefined,
    maxRetentionDays: cleanValue(env.HOOKLINE_RETENTION_DAYS) ? values.retentionDays : null,
    limits: readTable(LIMIT_VARIABLES, env),
    warnings: Object.keys(env).flatMap(misspellingWarnings),
  };
}

export function readNewSecretKey(env: Environment): string | undefined {
  return readVariable(NEW_SECRET_KEY, env) as string | undefined;
}

function readTable<Table extends Record<string, Variable<unknown>>>(table: Table, env: Environment): Values<Table> {
  const entries = Object.entries(table).map(([field, variable]) => [field, readVariable(variable, env)]);
  return Object.fromEntries(entries) as Values<Table>;
}

function readVariable({ names, parse, fallback }: Variable<unknown>, env: Environment): unknown {
  const name = names.find((candidate) => cleanValue(env[candidate]));
  if (!name) return fallback === undefined ? undefined : parse(fallback);
  return namingVariable(name, () => parse(cleanValue(env[name])));
}

/** Env files keep their quotes under Docker, and their carriage returns when saved on Windows. */
export function cleanValue(text = ''): string {
  return text
    .trim()
    .replace(/^(["'])(.*)\1$/s, '$2')
    .trim();
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

function misspellingWarnings(name: string): string[] {
  const upper = name.toUpperCase();
  if (!upper.startsWith('HOOKLINE_') || KNOWN_NAMES.includes(name)) return [];
  const nearest = closest(upper, KNOWN_NAMES);
  return distance(upper, nearest) <= 2 ? [`${name} is not a setting and is ignored; did you mean ${nearest}?`] : [];
}

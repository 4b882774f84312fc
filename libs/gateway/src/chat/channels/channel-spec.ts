import { type Platform, PLATFORMS } from '#chat';
import { attempt, invalidFields, Json, parseShape } from '#contracts';
import { type Egress, restoreUrl } from '#egress';
import { HIDDEN } from '#hooks';
import { checkKindUnchanged, isUrlField } from '../../tenancy/index.js';
import type { CreateChannelDto, UpdateChannelDto } from './channels.dto.js';

type Config = Record<string, unknown>;

/** A channel as its owner defines it, with every default filled in and its secrets in the clear. */
export type ChannelSpec = Omit<Required<CreateChannelDto>, 'config'> & { config: object };

export const CHANNEL_DEFAULTS = {
  agent: null,
  owners: [],
  admins: [],
  toolsFor: 'listed' as const,
  enabled: true,
  rateLimit: null,
};

export function getPlatform({ kind }: { kind: string }): Platform {
  const platform = PLATFORMS.find(({ name }) => name === kind);
  if (!platform) throw new Error(`this release has no chat platform "${kind}"`);
  return platform;
}

/** Builds a channel from a full request. Secrets that it hides, and generated ones, are taken from `stored`. */
export function channelFrom(
  request: CreateChannelDto,
  egress: Egress,
  stored?: ChannelSpec,
  removed: string[] = [],
): ChannelSpec {
  const config = resolveConfig(request, egress, removed, stored?.config as Config);
  return { ...CHANNEL_DEFAULTS, ...request, agent: request.agent || null, config };
}

export function changedChannel(stored: ChannelSpec, request: UpdateChannelDto, egress: Egress): ChannelSpec {
  checkKindUnchanged('channel', stored, request);
  const config = Json.of(hiddenChannel(stored).config).merge(request.config ?? Json.EMPTY_OBJECT);
  const removed = getPlatform(stored).secrets.filter((secret) => request.config?.get(secret)?.kind === 'null');
  return channelFrom({ ...stored, ...request, config }, egress, stored, removed);
}

export function hiddenChannel(spec: ChannelSpec): ChannelSpec {
  const config: Config = { ...spec.config };
  for (const secret of getPlatform(spec).secrets) if (config[secret]) config[secret] = HIDDEN;
  return { ...spec, config };
}

/** Whether the change enables a channel whose platform may have kept what was said while it was disabled. */
export function hasBacklog(before: ChannelSpec, after: ChannelSpec): boolean {
  return !before.enabled && after.enabled && getPlatform(after).discardBacklog !== undefined;
}

export function channelWarnings(spec: ChannelSpec): string[] {
  if (getPlatform(spec).isVerified(spec.config)) return [];
  return ["its config has no secret that proves the sender, so whoever knows its path can write in any user's name"];
}

/**
 * Parses a config, and restores its hidden secrets from the stored one. Stored secrets are not kept when the platform's
 * address changes, or whoever may edit a channel could have them sent to a server of their own.
 */
function resolveConfig(request: CreateChannelDto, egress: Egress, removed: string[], stored: Config = {}): object {
  const platform = getPlatform(request);
  const given = request.config ?? Json.EMPTY_OBJECT;
  const generated = platform.secrets.filter((secret) => generatesSecret(platform, secret, stored, egress));
  const kept = platform.secrets.filter((secret) => {
    const value = given.get(secret)?.value;
    return value === HIDDEN || (value === undefined && generated.includes(secret) && !removed.includes(secret));
  });
  const lacking = kept.filter((secret) => !stored[secret] && !generated.includes(secret));
  refuseSecrets(lacking, `is ${HIDDEN}, but none is stored; give the secret itself`);
  const restored = Json.of(Object.fromEntries(kept.map((secret) => [secret, stored[secret]])));
  const config = parseShape(platform.config, given.merge(restored), { path: 'config' }) as Config;
  for (const [field, value] of Object.entries(config)) {
    const before = stored[field];
    if (isUrlField(field) && typeof value === 'string' && typeof before === 'string')
      config[field] = restoreUrl(value, before);
  }
  const server = serverUrl(platform, config);
  if (server !== undefined && server !== serverUrl(platform, stored)) {
    refuseSecrets(
      kept.filter((secret) => !generated.includes(secret)),
      "must be given again when the platform's address changes",
    );
    for (const secret of kept) delete config[secret];
  }
  // What is not being changed is not checked again, so that a channel can always be disabled.
  const isUnchanged = Object.keys(stored).length > 0 && Json.of(config).equals(Json.of(stored));
  return isUnchanged ? stored : platform.prepareConfig(config, egress);
}

function refuseSecrets(secrets: string[], fault: string): void {
  if (secrets.length > 0)
    throw invalidFields(secrets.map((secret) => ({ path: `config.${secret}`, message: `config.${secret} ${fault}` })));
}

function serverUrl(platform: Platform, config: Config): string | undefined {
  return platform.server(config)?.replace(/(?<!\/)\/+$/, '');
}

/** Whether this secret is generated when the config has none. */
function generatesSecret(platform: Platform, secret: string, stored: Config, egress: Egress): boolean {
  return Boolean(attempt(() => (platform.prepareConfig({ ...stored, [secret]: undefined }, egress) as Config)[secret]));
}

export function webhookPath(id: string): string {
  return `/v1/channels/${id}/webhook`;
}

export function socketPath(id: string): string {
  return `/v1/channels/${id}/socket`;
}

/** The path on this server that the platform sends its updates to. Null with polling. */
export function inboundPath({ id, spec }: { id: string; spec: ChannelSpec }): string | null {
  const transport = getPlatform(spec).transport(spec.config);
  return { webhook: webhookPath(id), socket: socketPath(id), polling: null }[transport];
}

/** The name of a channel's socket in the relay. */
export function socketName(id: string): string {
  return `channel:${id}`;
}

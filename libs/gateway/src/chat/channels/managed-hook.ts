import { stringify } from '#contracts';
import { channelKind } from '#hooks';
import type { Rows, Vault } from '#platform';
import { type ChannelSpec, platformOf } from './channel-spec.js';

const SEND_TIMEOUT_MS = 30_000;
/** About 20 minutes in all: long enough for a platform to restart, after which a reply is stale. */
const RETRY_DELAYS_MS = [1, 2, 5, 10, 15, 30, 60, 60, 120, 120, 180, 300, 300].map((seconds) => seconds * 1000);

/** What the hook takes from its channel. */
export function hookSettings(spec: ChannelSpec): Pick<Rows.Hook, 'paused' | 'rateLimit'> {
  return { paused: !spec.enabled, rateLimit: spec.rateLimit ?? platformOf(spec).rateLimit };
}

/** The hook whose deliveries are a channel's outgoing messages. It subscribes to nothing: the outbox feeds it. */
export function managedHook(
  { id: channelId, tenantId, hookId: id }: Pick<Rows.Channel, 'id' | 'tenantId' | 'hookId'>,
  spec: ChannelSpec,
  vault: Vault,
): Rows.Prisma.HookUncheckedCreateInput {
  return {
    id,
    tenantId,
    // The names that tenants give are trimmed, so none can clash with this one.
    name: `channel ${channelId} `,
    kind: channelKind.name,
    config: vault.encryptText(stringify({ channelId }), id),
    events: [],
    mode: 'async',
    verdicts: ['allow'],
    priority: 100,
    shadow: false,
    enabled: true,
    ordered: true,
    timeoutMs: SEND_TIMEOUT_MS,
    retryDelaysMs: RETRY_DELAYS_MS,
    concurrency: 50,
    state: { create: {} },
    ...hookSettings(spec),
  };
}

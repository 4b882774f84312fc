import type { Report, Transport } from '#chat';
import { Problem } from '#contracts';
import { platformOf } from './channel-spec.js';
import type { StoredChannel } from './channels.store.js';

/** Throws unless the platform sent the report, and by the channel's own transport: each has a secret of its own. */
export function admitReport({ spec }: StoredChannel, by: Transport, report: Report): void {
  const platform = platformOf(spec);
  if (platform.transport(spec.config) !== by)
    throw new Problem('not_found', `this channel has no ${by}; its state.transport says how it takes messages`);
  if (!platform.verify(report, spec.config))
    throw new Problem('unauthorized', "the signature or token is missing or wrong; it must fit the channel's config");
}

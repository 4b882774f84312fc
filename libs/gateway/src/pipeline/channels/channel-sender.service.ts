import { Injectable } from '@nestjs/common';
import { type Outgoing, PlatformError } from '#chat';
import { type ChannelHookConfig, delivered, type DeliveryCall, type Outcome, retry } from '#hooks';
import { Vault } from '#platform';
import { ChannelLinksStore } from '../../channels/channel-links.store.js';
import { platformOf } from '../../channels/channel-spec.js';
import { ChannelsStore } from '../../channels/channels.store.js';
import { KindServicesStore } from '../../configuration/kind-services.store.js';
import { DeliveriesStore } from '../../deliveries/deliveries.store.js';
import type { Parcel } from './outgoing-parts.js';

/** Makes one attempt at one part of an outgoing message. */
@Injectable()
export class ChannelSenderService {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly links: ChannelLinksStore,
    private readonly deliveries: DeliveriesStore,
    private readonly vault: Vault,
    services: KindServicesStore,
  ) {
    services.sendToChannel = (call): Promise<Outcome> => this.send(call);
  }

  /** The platform's answer is not kept, since it may repeat the text. */
  private async send(call: DeliveryCall<ChannelHookConfig>): Promise<Outcome> {
    const { envelope, services, signal, timeoutMs } = call;
    const sealed = Buffer.from(envelope.event.data.get('sealed')?.value as string, 'base64');
    const { outgoing, to, replaces } = this.vault.decrypt<Parcel>(sealed, envelope.id);
    const channel = await this.channels.find(services.tenantId, call.config.channelId);
    call.beforeSend();
    try {
      const link = this.links.of(channel, signal, timeoutMs);
      const { statusCode } = await platformOf(channel.spec).send(outgoing, to, link);
      // They wait behind this delivery, so none can have started.
      for (const id of replaces.toReversed()) await this.deliveries.cancelAll(services.tenantId, { id });
      return delivered({ statusCode });
    } catch (error) {
      if (error instanceof PlatformError) return outcomeOf(error, outgoing, replaces.length > 0);
      throw error;
    }
  }
}

/** A chat that refuses the bot, or a platform with no reactions, must not open the breaker for every other chat. */
function outcomeOf({ message, details }: PlatformError, { type }: Outgoing, hasFallback: boolean): Outcome {
  const { final, afterMs, uncertain, statusCode, response } = details;
  const isRefused = response !== undefined && !uncertain && (statusCode ?? 200) < 429;
  if (final || type === 'reaction' || (hasFallback && isRefused))
    return { result: 'give-up', error: message, statusCode, blameless: true };
  return retry(message, { afterMs, uncertain, statusCode });
}

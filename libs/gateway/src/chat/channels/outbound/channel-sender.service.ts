import { Injectable } from '@nestjs/common';
import { type OutboundPart, PlatformError } from '#chat';
import { type ChannelHookConfig, delivered, type DeliveryCall, type Outcome } from '#hooks';
import { Vault } from '#platform';
import { ChannelSender, DeliveriesStore } from '../../../delivery/index.js';
import { getPlatform } from '../channel-spec.js';
import { ChannelsStore } from '../channels.store.js';
import { PlatformClientService } from '../platform-client.service.js';
import type { OutgoingPayload } from './outgoing-parts.js';

const STALE_MINUTES = 20;
const STALE_MS = STALE_MINUTES * 60_000;
const STALE = `a reply that cannot be sent within ${STALE_MINUTES} minutes is stale; retry it by hand to send it anyway`;

/** Makes one attempt at one part of an outgoing message. */
@Injectable()
export class ChannelSenderService implements ChannelSender {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly platforms: PlatformClientService,
    private readonly deliveries: DeliveriesStore,
    private readonly vault: Vault,
  ) {}

  /** The platform's answer is not kept, since it may repeat the text. */
  async send(call: DeliveryCall<ChannelHookConfig>): Promise<Outcome> {
    const { envelope, services, signal, timeoutMs } = call;
    const sealed = Buffer.from(envelope.event.data.get('sealed')?.value as string, 'base64');
    const { outgoing, to, replaces, queuedAt } = this.vault.decrypt<OutgoingPayload>(sealed, envelope.id);
    const isFreshAfter = (waitMs: number): Promise<boolean> => this.isFresh(call, queuedAt, waitMs);
    if (!(await isFreshAfter(0))) return { result: 'give-up', error: STALE, blameless: true };
    const channel = await this.channels.findCached(services.tenantId, call.config.channelId);
    call.beforeSend();
    try {
      const context = this.platforms.contextFor(channel, signal, timeoutMs);
      const { statusCode } = await getPlatform(channel.spec).send(outgoing, to, context);
      // They wait behind this delivery, so none can have started.
      for (const id of replaces.toReversed()) await this.deliveries.cancelAll(services.tenantId, { id });
      return delivered({ statusCode });
    } catch (error) {
      if (!(error instanceof PlatformError)) throw error;
      const outcome = failureOutcome(error, outgoing, replaces.length > 0);
      if (outcome.result !== 'retry' || (await isFreshAfter(outcome.afterMs ?? 0))) return outcome;
      return { ...outcome, result: 'give-up', error: `${outcome.error}; ${STALE}` };
    }
  }

  /** Whether it is still worth sending after the wait. A retry by hand starts its time anew. */
  private async isFresh(
    { services, deliveryId }: DeliveryCall<ChannelHookConfig>,
    queuedAt: number | undefined,
    waitMs: number,
  ): Promise<boolean> {
    const oldest = Date.now() + waitMs - STALE_MS;
    if (queuedAt === undefined || queuedAt > oldest) return true;
    const { pending } = await this.deliveries.locate(services.tenantId, deliveryId as string);
    return (pending?.requeuedAt?.getTime() ?? 0) > oldest;
  }
}

/** A chat that refuses the bot, or a platform with no reactions, must not open the breaker for every other chat. */
function failureOutcome({ message, details }: PlatformError, { type }: OutboundPart, hasFallback: boolean): Outcome {
  const { final, afterMs, uncertain, statusCode, response, chatOnly, maxAttempts } = details;
  const isRefused = response !== undefined && !uncertain && (statusCode ?? 200) < 429;
  if (final || type === 'reaction' || (hasFallback && isRefused))
    return { result: 'give-up', error: message, statusCode, blameless: true };
  return { result: 'retry', error: message, afterMs, uncertain, statusCode, blameless: chatOnly, maxAttempts };
}

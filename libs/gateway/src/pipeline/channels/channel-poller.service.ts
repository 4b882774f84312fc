import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Json } from '#contracts';
import { ChannelLinksStore } from '../../channels/channel-links.store.js';
import { platformOf } from '../../channels/channel-spec.js';
import { ChannelStateStore, type Shift } from '../../channels/channel-state.store.js';
import { ChannelsStore, type StoredChannel } from '../../channels/channels.store.js';
import { mayPassLater } from '../may-pass-later.js';
import { SessionFull } from '../messages/message-intake.service.js';
import { ChannelInboxService, laneOf } from './channel-inbox.service.js';
import { Lanes } from './lanes.js';

/** A platform adds the time for which it holds a poll open. */
const POLL_TIMEOUT_MS = 15_000;
/** Between empty polls, for a server that does not hold them open. */
const MIN_POLL_MS = 250;
const RETRY_MS = 1000;
/** A platform shows no more unconfirmed updates than this. */
const FULL_PAGE = 100;

/** Asks a platform for its updates, for as long as a shift lasts. */
@Injectable()
export class ChannelPollerService {
  constructor(
    private readonly channels: ChannelsStore,
    private readonly state: ChannelStateStore,
    private readonly links: ChannelLinksStore,
    private readonly inbox: ChannelInboxService,
  ) {}

  /**
   * A poll confirms all before its cursor, so the cursor moves only once those updates are committed. Until then it
   * asks again from the same place, which also brings what other chats have said since.
   */
  async poll(shift: Shift, signal: AbortSignal): Promise<void> {
    const taken = new Set<string>();
    while (!signal.aborted) {
      const asked = await this.channels.addressed(shift.id);
      const began = performance.now();
      const polled = await platformOf(asked.spec).poll?.(
        this.links.of(asked, signal, POLL_TIMEOUT_MS),
        asked.row.cursor,
      );
      if (!polled) return;
      if (asked.row.failures > 0) await this.state.answered(asked, true);
      if (polled.updates.length > 0) {
        // It may have changed while the poll was open. The next shift then gets the updates again.
        const channel = await this.channels.addressed(shift.id);
        if (channel.row.revision !== shift.revision) return;
        if (!(await this.takeAll(channel, polled.updates, taken, signal))) {
          await sleep(RETRY_MS, undefined, { signal });
          continue;
        }
      }
      taken.clear();
      if (polled.cursor !== asked.row.cursor && !(await this.state.advance(shift, polled.cursor))) return;
      if (polled.updates.length === 0) await sleep(Math.max(0, began + MIN_POLL_MS - performance.now()));
    }
  }

  /** False if any must be offered again. So must those behind it in its lane, to keep their order. */
  private async takeAll(
    channel: StoredChannel,
    updates: Json[],
    taken: Set<string>,
    signal: AbortSignal,
  ): Promise<boolean> {
    const [lanes, stuck] = [new Lanes(), new Set<string>()];
    const take = async (lane: string, update: Json): Promise<void> => {
      if (stuck.has(lane) || signal.aborted) return;
      try {
        await this.inbox.receive(channel, update);
        taken.add(update.text);
      } catch (error) {
        // Waiting for this chat to have room would hide all that the others say, and its own /stop too.
        if (error instanceof SessionFull && updates.length >= FULL_PAGE) {
          await this.inbox.drop(channel, error);
          return void taken.add(update.text);
        }
        stuck.add(lane);
        if (!mayPassLater(error)) throw error;
      }
    };
    const turns = updates
      .filter(({ text }) => !taken.has(text))
      .map((update) => {
        const lane = laneOf(channel, update);
        return lanes.run(lane, () => take(lane, update));
      });
    await Promise.all(turns);
    return updates.every(({ text }) => taken.has(text));
  }
}

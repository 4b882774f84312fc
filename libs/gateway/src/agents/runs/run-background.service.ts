import { Injectable } from '@nestjs/common';
import { cutText, type Utterance } from '#agent';
import { contentTextOf, type HookEvent } from '#contracts';
import type { Rows } from '#platform';
import { EventsStore, SessionsStore } from '../../events/index.js';
import { ConfigCacheStore, eventOf, RedactionService } from '../../tenancy/index.js';
import { RunsStore } from './runs.store.js';
import { attributed } from './speakers.js';
import { UnansweredService } from './unanswered.service.js';

const MAX_MESSAGES = 200;
const MAX_MESSAGE_LENGTH = 32_000;

/** What a run knows before it starts. */
@Injectable()
export class RunBackgroundService {
  constructor(
    private readonly events: EventsStore,
    private readonly runs: RunsStore,
    private readonly sessions: SessionsStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
    private readonly unanswered: UnansweredService,
  ) {}

  /** The session's messages since its last reset, less the inputs of this run and of those queued behind it. */
  async history({ tenantId, sessionKey, eventId }: Rows.Run, maxLength: number): Promise<Utterance[]> {
    const after = await this.sessions.historyAfter(tenantId, sessionKey);
    const { rows } = await this.events.list(tenantId, { sessionKey, type: 'message.generate', limit: MAX_MESSAGES });
    const messages = rows
      .filter(({ id, seq }) => id !== eventId && seq > after)
      .filter(({ verdict }) => verdict === 'allow' || verdict === 'mute')
      .map(eventOf);
    const runIds = messages.flatMap(({ actor }) => (actor.type === 'run' ? actor.id : []));
    const ended = await this.runs.haveEnded(tenantId, runIds);
    // An input is stored before its run, so one with no run is still being posted. An answer may outlast its run.
    const newestFirst = messages.filter(
      ({ actor, data }) => actor.type !== 'run' || (ended.get(actor.id) ?? data.get('role')?.value === 'assistant'),
    );
    const config = await this.configs.required(tenantId);
    // A message may be older than a rule.
    const redacted = await Promise.all(newestFirst.map((event) => this.redaction.history(config, event)));
    let length = 0;
    return inTurns(await this.unanswered.withNotes(config, redacted))
      .map(utteranceOf)
      .filter(({ text }) => text.trim() !== '' && (length += text.length) <= maxLength)
      .toReversed();
  }
}

/** A queued run's input is stored before the answers of the runs ahead of it. This puts it beside its own answer. */
function inTurns(newestFirst: HookEvent[]): HookEvent[] {
  const turns = new Map<string, HookEvent[]>();
  for (const event of newestFirst) {
    const turn = event.actor.type === 'run' ? event.actor.id : event.id;
    turns.set(turn, [...(turns.get(turn) ?? []), event]);
  }
  return [...turns.values()].flat();
}

function utteranceOf(event: HookEvent): Utterance {
  const role = event.data.get('role')?.value === 'assistant' ? 'assistant' : 'user';
  const text = cutText(contentTextOf(event) ?? '', MAX_MESSAGE_LENGTH);
  return { role, text: role === 'user' ? attributed(text, event.metadata) : text };
}

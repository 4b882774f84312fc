import { Injectable } from '@nestjs/common';
import { knowledgeOf, MAX_PROMPT_ENTRIES, memoriesForPrompt, type UserMemory } from '#agent';
import { contentTextOf, Json } from '#contracts';
import { type Rows, type Transaction, Vault } from '#platform';
import { EventsStore } from '../../events/index.js';
import { eventOf, type Speaker, UsersStore } from '../../tenancy/index.js';
import { progressOf, type StoredTask } from '../runs/run-record.js';
import { RunsStore } from '../runs/runs.store.js';
import { MAX_USER_ID_LENGTH } from './memories.dto.js';
import { MemoriesStore, type MemoryOrigin, type MemoryOwner } from './memories.store.js';
import { MemoryRedactionService } from './memory-redaction.service.js';
import { MemorySearchService } from './memory-search.service.js';

interface Run {
  row: Rows.Run;
  task: StoredTask;
}

const EVENTS_PER_READ = 10;

/** What a run recalls, saves and leaves behind. With no user, or with the agent's memory off: nothing. */
@Injectable()
export class RunMemoryService {
  constructor(
    private readonly memories: MemoriesStore,
    private readonly searches: MemorySearchService,
    private readonly redaction: MemoryRedactionService,
    private readonly events: EventsStore,
    private readonly runs: RunsStore,
    private readonly users: UsersStore,
    private readonly vault: Vault,
  ) {}

  async forPrompt(run: Run, input: string, signal: AbortSignal): Promise<string[]> {
    const owner = this.ownerOf(run);
    if (!owner) return [];
    const { agent: spec, agentId: id } = run.task;
    // The stored input was masked in its parts. Once they are joined, no pattern finds a match that spans two.
    const query = run.task.masks ? ((await this.storedTexts(run.row)).input ?? '') : input;
    const { profile, items } = await this.searches.search({
      owner,
      speaker: speakerOf(run),
      agent: { id, spec },
      query,
      kinds: ['memory', 'knowledge'],
      limit: MAX_PROMPT_ENTRIES,
      signal,
    });
    // A search that was cut short must not be what the resumed run goes on with.
    signal.throwIfAborted();
    return memoriesForPrompt(profile, items, spec.contextTokens);
  }

  forTools(run: Run): UserMemory | undefined {
    const owner = this.ownerOf(run);
    if (!owner) return undefined;
    const agent = { id: run.task.agentId, spec: run.task.agent };
    const speaker = speakerOf(run);
    return {
      search: async (query, options) =>
        (await this.searches.search({ owner, speaker, agent, query, ...options })).items,
      save: async (entry, step) => {
        const redact = await this.redaction.of(owner.tenantId, speaker);
        await this.memories.add(owner, await redact({ ...entry, givenKey: entry.key }), originOf(run.row, step));
      },
    };
  }

  /**
   * What to commit with a run's success, so that it is stored once or not at all. The texts are those of the run's
   * events, since the run's own copies still hold what a mask keeps from the record.
   */
  async lesson(row: Rows.Run): Promise<((transaction: Transaction) => Promise<unknown>) | undefined> {
    const run: Run = { row, task: this.vault.decrypt(row.task, row.id) };
    const owner = this.ownerOf(run);
    if (!owner || !(await this.usedTools(row))) return undefined;
    const { input, response } = await this.storedTexts(row);
    if (!input?.trim() || !response?.trim()) return undefined;
    const origin = originOf(row, 'end');
    const redact = await this.redaction.of(row.tenantId, speakerOf(run));
    const entry = knowledgeOf((await redact({ text: input })).text, (await redact({ text: response })).text);
    return (transaction) => this.memories.insert(transaction, owner, entry, origin);
  }

  private ownerOf({ row, task }: Run): MemoryOwner | undefined {
    const user = task.agent.memory ? this.users.ofRun(row, task) : null;
    return user && user.shownId.length <= MAX_USER_ID_LENGTH ? { tenantId: row.tenantId, ...user } : undefined;
  }

  private async usedTools({ tenantId, id }: Rows.Run): Promise<boolean> {
    return progressOf(await this.runs.find(tenantId, id), this.vault).toolCalls.some(({ error }) => error === null);
  }

  /** Reads the session back to the run's input. */
  private async storedTexts({
    id,
    tenantId,
    sessionKey,
    eventId,
  }: Rows.Run): Promise<{ input?: string; response?: string }> {
    let response: string | undefined;
    for (let cursor: string | undefined; ;) {
      const query = { sessionKey, type: 'message.generate', limit: EVENTS_PER_READ, cursor };
      const { rows } = await this.events.list(tenantId, query);
      if (rows.length === 0) return {};
      for (const row of rows) {
        const event = eventOf(row);
        if (event.actor.id === id ? event.data.get('role')?.value === 'user' : row.id === eventId)
          return { input: contentTextOf(event), response };
        if (event.actor.id === id && (row.verdict === 'allow' || row.verdict === 'mute'))
          response ??= contentTextOf(event);
        cursor = String(row.seq);
      }
    }
  }
}

/** What a hook's run learns is filed under the session of the hook's event, so that erasing that always reaches it. */
function originOf({ id, sessionKey, originKey }: Rows.Run, step: string): MemoryOrigin {
  return { runId: id, sessionKey: originKey ?? sessionKey, step };
}

function speakerOf({ row: { id, agent, sessionKey }, task }: Run): Speaker {
  return { sessionKey, actor: { type: 'run', id, name: agent }, metadata: Json.trusted(task.metadata) };
}

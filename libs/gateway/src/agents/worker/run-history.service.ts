import { Injectable } from '@nestjs/common';
import { type HistoryMessage, type ToolCallSummary, truncateMiddle, wrapInTag } from '#agent';
import { isGroupMessage, metadataId } from '#chat';
import { contentTextOf, type HookEvent, Json } from '#contracts';
import { Vault } from '#platform';
import { RecordMask, RedactionService, type TenantConfig } from '../../tenancy/index.js';
import { decryptProgress, runIdForEvent, type RunRow } from '../runs/run-record.js';
import { RunsStore } from '../runs/runs.store.js';
import { isAnswer, RunHistoryStore } from './run-history.store.js';
import type { RunShare } from './run-shares.service.js';

const MAX_MESSAGE_LENGTH = 32_000;
const MAX_NAME_LENGTH = 64;

const MAX_CALLS = 50;
const MAX_PART_LENGTH = 250;
const WILL_NOT_CONTINUE = 'I will not go on with it unless I am asked again.';

/** Told to the model in place of a missing answer. They give no cause: errors and hooks' reasons are not for it. */
const UNANSWERED_NOTES: Record<string, string> = {
  cancelled: `This request was cancelled before I answered it. ${WILL_NOT_CONTINUE}`,
  failed: `This request failed before I answered it. ${WILL_NOT_CONTINUE}`,
  succeeded: `I finished this request, but no answer to it is in this conversation. ${WILL_NOT_CONTINUE}`,
};

/** Builds the conversation history that a run gives its model, from the session's `message.generate` events. */
@Injectable()
export class RunHistoryService {
  constructor(
    private readonly store: RunHistoryStore,
    private readonly runs: RunsStore,
    private readonly redaction: RedactionService,
    private readonly vault: Vault,
  ) {}

  /** The messages since the session's last reset, oldest first, except the inputs of this run and of later ones. */
  load(
    currentConfig: () => Promise<TenantConfig>,
    run: RunRow,
    maxLength: number,
    share: RunShare,
  ): Promise<HistoryMessage[]> {
    const build = async (newestFirst: HookEvent[]): Promise<HistoryMessage[]> => {
      // Redacted again, since a rule may be newer than a message, or than the run's wait for memory.
      const config = await currentConfig();
      const redacted = await Promise.all(newestFirst.map((event) => this.redaction.history(config, event)));
      const messages: HistoryMessage[] = [];
      let length = 0;
      for (const event of groupByRun(await this.addMissingAnswers(config, redacted))) {
        const message = toHistoryMessage(event);
        if (message.text.trim() === '') continue;
        if ((length += message.text.length) > maxLength) break;
        messages.push(message);
      }
      return messages.toReversed();
    };
    const lengthOf = (messages: HistoryMessage[]): number => messages.reduce((sum, { text }) => sum + text.length, 0);
    return this.store.read(run, share, { build, maxSize: maxLength, sizeOf: lengthOf });
  }

  /**
   * Adds a note in place of the answer of each run that ended without one. Otherwise the model would read a stopped
   * request and the next one as a single message, and carry out both.
   */
  private async addMissingAnswers(config: TenantConfig, newestFirst: HookEvent[]): Promise<HookEvent[]> {
    const answered = new Set(newestFirst.filter(isAnswer).map(({ actor }) => actor.id));
    // The id of a chat message's run is derived from that of its event.
    const runOf = ({ id, actor }: HookEvent): string => (actor.type === 'run' ? actor.id : runIdForEvent(id));
    const unanswered = newestFirst.filter((event) => !isAnswer(event) && !answered.has(runOf(event)));
    // A muted input expects no answer.
    const ids = unanswered.filter(({ verdict }) => verdict !== 'mute').map(runOf);
    if (ids.length === 0) return newestFirst;
    const ended = new Map((await this.runs.listEnded(config.tenantId, ids)).map((run) => [run.id, run]));
    const completed: HookEvent[] = [];
    for (const event of newestFirst) {
      const run = ended.get(runOf(event));
      if (run)
        completed.push({
          ...event,
          data: Json.of({ role: 'assistant', content: await this.describeUnansweredRun(config, run, event) }),
        });
      completed.push(event);
    }
    return completed;
  }

  private async describeUnansweredRun(config: TenantConfig, run: RunRow, input: HookEvent): Promise<string> {
    // A call that was refused has no input.
    const calls = decryptProgress(run, this.vault).toolCalls.filter(
      (call) => call.input !== 'null' || call.error === 'interrupted',
    );
    if (calls.length === 0) return `[${UNANSWERED_NOTES[run.status]} No tool had run.]`;
    const mask = RecordMask.of(config, (await this.runs.loadTask(run)).masks);
    const about = { ...input, type: 'tool.post_execute', actor: { type: 'run', id: run.id, name: run.agent } };
    const lines = calls.length > MAX_CALLS ? [`${calls.length - MAX_CALLS} earlier calls are left out.`] : [];
    for (const call of calls.slice(-MAX_CALLS)) lines.push(await this.describeToolCall(config, about, call, mask));
    return `[${UNANSWERED_NOTES[run.status]} These tools had run:]\n${wrapInTag('context', lines.join('\n'))}`;
  }

  /**
   * The run stores a call unmasked, for its owner. Other runs read the history, so it gets the call as it would be
   * recorded: masked, and redacted by the current rules.
   */
  private async describeToolCall(
    config: TenantConfig,
    about: HookEvent,
    call: ToolCallSummary,
    mask?: RecordMask,
  ): Promise<string> {
    const { name, error } = call;
    const toolInput = Json.trusted(call.input);
    const masked = [
      ((await mask?.json(toolInput)) ?? toolInput).minified(),
      (await mask?.text(call.output)) ?? call.output,
    ];
    const event = { ...about, data: Json.of({ toolName: name, toolInput, toolOutput: call.output }) };
    const texts = await this.redaction.commentsOn(config, event, masked, 'record');
    const [input, output] = texts.map((text) => truncateMiddle(text, MAX_PART_LENGTH));
    return `${name} ${input} → ${error ? `Error (${error}): ` : ''}${output}`;
  }
}

/** A queued run's input is stored before the answers of the runs ahead of it. This puts it beside its own answer. */
function groupByRun(newestFirst: HookEvent[]): HookEvent[] {
  const turns = new Map<string, HookEvent[]>();
  for (const event of newestFirst) {
    const turn = event.actor.type === 'run' ? event.actor.id : event.id;
    turns.set(turn, [...(turns.get(turn) ?? []), event]);
  }
  return [...turns.values()].flat();
}

function toHistoryMessage(event: HookEvent): HistoryMessage {
  const role = isAnswer(event) ? 'assistant' : 'user';
  const text = truncateMiddle(contentTextOf(event) ?? '', MAX_MESSAGE_LENGTH);
  return { role, text: role === 'user' ? withSenderName(text, event.metadata) : text };
}

/** The sender's display name, or else their id. It is quoted and escaped, so that a name cannot pose as other text. */
export function quoteSenderName(metadata: Json): string | undefined {
  const given = metadata.get('senderName')?.value;
  const name = (typeof given === 'string' && given.trim()) || metadataId(metadata, 'userId');
  return name && JSON.stringify(name.slice(0, MAX_NAME_LENGTH)).replaceAll('<', '\\u003c');
}

/** Adds the sender's name to a message of a group chat. Other texts stay as they are. */
function withSenderName(text: string, metadata: Json): string {
  const speaker = metadata.get('senderLevel') && isGroupMessage(metadata) ? quoteSenderName(metadata) : undefined;
  return speaker && text.trim() ? wrapInTag('message', `${speaker}: ${text}`) : text;
}

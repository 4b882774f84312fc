import { Injectable } from '@nestjs/common';
import { cutText, marked, type ToolCallSummary } from '#agent';
import { type HookEvent, Json } from '#contracts';
import { Vault } from '#platform';
import { RecordMask, RedactionService, type TenantConfig } from '../../tenancy/index.js';
import { runIdOf } from './run-input.service.js';
import { progressOf, type RunHead } from './run-record.js';
import { RunsStore } from './runs.store.js';

const MAX_CALLS = 50;
const MAX_PART_LENGTH = 250;
const LEAVE_IT = 'I will not go on with it unless I am asked again.';

/** The cause is left out: an error or a hook's reason is not for the model. */
const ENDINGS: Record<string, string> = {
  cancelled: `This request was cancelled before I answered it. ${LEAVE_IT}`,
  failed: `This request failed before I answered it. ${LEAVE_IT}`,
  succeeded: `I finished this request, but no answer to it is in this conversation. ${LEAVE_IT}`,
};

/**
 * Stands in for the answers that a session's history lacks. Without one, a model reads a request that was stopped
 * and the next as a single message, and carries out both.
 */
@Injectable()
export class UnansweredService {
  constructor(
    private readonly runs: RunsStore,
    private readonly redaction: RedactionService,
    private readonly vault: Vault,
  ) {}

  /** The same messages, newest first, with a note after each input whose run has ended and left no answer. */
  async withNotes(config: TenantConfig, newestFirst: HookEvent[]): Promise<HookEvent[]> {
    const isAnswer = ({ data }: HookEvent): boolean => data.get('role')?.value === 'assistant';
    const answered = new Set(newestFirst.filter(isAnswer).map(({ actor }) => actor.id));
    // A chat message's run shares the number of its event.
    const runOf = ({ id, actor }: HookEvent): string => (actor.type === 'run' ? actor.id : runIdOf(id));
    const open = newestFirst.filter((event) => !isAnswer(event) && !answered.has(runOf(event)));
    // A muted input is there only to be heard.
    const ids = open.filter(({ verdict }) => verdict !== 'mute').map(runOf);
    if (ids.length === 0) return newestFirst;
    const ended = new Map((await this.runs.ended(config.tenantId, ids)).map((run) => [run.id, run]));
    const noted: HookEvent[] = [];
    for (const event of newestFirst) {
      const run = ended.get(runOf(event));
      if (run)
        noted.push({ ...event, data: Json.of({ role: 'assistant', content: await this.noteOn(config, run, event) }) });
      noted.push(event);
    }
    return noted;
  }

  private async noteOn(config: TenantConfig, run: RunHead, input: HookEvent): Promise<string> {
    // A call that was refused has no input.
    const calls = progressOf(run, this.vault).toolCalls.filter(
      (call) => call.input !== 'null' || call.error === 'interrupted',
    );
    if (calls.length === 0) return `[${ENDINGS[run.status]} No tool had run.]`;
    const mask = RecordMask.of(config, (await this.runs.task(run)).masks);
    const about = { ...input, type: 'tool.post_execute', actor: { type: 'run', id: run.id, name: run.agent } };
    const lines = calls.length > MAX_CALLS ? [`${calls.length - MAX_CALLS} earlier calls are left out.`] : [];
    for (const call of calls.slice(-MAX_CALLS)) lines.push(await this.lineOf(config, about, call, mask));
    return `[${ENDINGS[run.status]} These tools had run:]\n${marked('context', lines.join('\n'))}`;
  }

  /** The run has the call as its hooks left it for the caller. The history gets what the record does, by today's rules too. */
  private async lineOf(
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
    const texts = await this.redaction.said(config, event, masked, 'record');
    const [input, output] = texts.map((text) => cutText(text, MAX_PART_LENGTH));
    return `${name} ${input} → ${error ? `Error (${error}): ` : ''}${output}`;
  }
}

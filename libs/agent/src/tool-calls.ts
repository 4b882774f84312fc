import { isDeepStrictEqual } from 'node:util';
import { Json, errorMessage, closestMatch } from '#contracts';
import type { ToolCall, ToolResult } from '#llm';
import type { RunHost } from './host.js';
import { blockedMessage, raiseAndDecide, raiseEvent, resolveApproval, runOnce, runStep } from './journal.js';
import { addStoredUsage } from './model-step.js';
import type { ToolCallSummary } from './progress.js';
import { truncateMiddle } from './prompt.js';
import {
  errorResult,
  executeTool,
  type ExecutionResult,
  interpretImage,
  interruptedResult,
  isRepeatable,
  unfinishedResult,
} from './tool-execution.js';
import type { Tool, ToolImage } from './tools/tool.js';
import type { ToolErrorKind } from './tools/tool-error.js';
import { resolveCall } from './tools/tool-search.js';

const MAX_CALLS_PER_TURN = 64;
const MAX_PARALLEL = 8;
const MAX_ARGUMENTS_BYTES = 256 * 1024;
const MAX_ARGUMENTS_DEPTH = 32;
const MAX_RESULT_LENGTH = 32_000;
const MAX_SHOWN_LENGTH = 4000;

/** The outcome of one tool call, as the model is told it. Stored in the journal, so plain JSON. */
interface CallOutcome {
  /** JSON text. */
  input: string;
  output: string;
  error: ToolErrorKind | null;
  context: string[];
  /** The size of the picture that the tool gave, whether or not the model gets it. */
  pictureBytes?: number;
  /** The image is stored only in the `:result` step. The `:end` step has `true` in its place. */
  picture?: ToolImage | true;
}

export interface TurnResults {
  results: ToolResult[];
  /** What hooks added for the model. */
  context: string[];
}

/** Runs the tool calls of one turn. Consecutive read-only calls run in parallel; others run alone, in order. */
export async function runToolCalls(
  host: RunHost,
  turn: string,
  made: readonly ToolCall[],
  tools: readonly Tool[],
  refusal?: string,
): Promise<TurnResults> {
  const calls = made.map((call) => resolveCall(call, tools));
  const toolOf = (index: number): Tool | undefined => tools.find(({ name }) => name === calls[index]?.name);
  const answer = (call: ToolCall, index: number): Promise<CallOutcome> | CallOutcome => {
    const name = `${turn}:tool:${index}`;
    // Checked first: the tool may have changed or been removed since, and a stored outcome must not change.
    const earlier = host.journal.get(`${name}:end`) as CallOutcome | undefined;
    if (earlier) return replayOutcome(host, name, earlier);
    if (refusal) return toOutcome(errorResult('blocked', refusal));
    if (index >= MAX_CALLS_PER_TURN)
      return toOutcome(errorResult('refused', `at most ${MAX_CALLS_PER_TURN} calls are run in one turn`));
    const tool = toolOf(index);
    return tool
      ? callTool(host, name, call, tool)
      : rejectCall(host, name, 'not_found', unknownToolMessage(call.name, tools));
  };
  const turnResults: TurnResults = { results: [], context: [] };
  for (let from = 0, to = 1; from < calls.length; from = to++) {
    while (to - from < MAX_PARALLEL && toolOf(from)?.readOnly && toolOf(to)?.readOnly) to++;
    const group = calls.slice(from, to);
    // Wait for all of them, so that none is still running when the run is suspended or fails.
    const settled = await Promise.allSettled(
      group.map(async (call, offset) => {
        const name = `${turn}:tool:${from + offset}`;
        const outcome = await answer(call, from + offset);
        if (host.journal.get(`${name}:end`)) return outcome;
        trackOpenCall(host, name, call, outcome);
        // The rest of the group may take long, and progress is only saved with a step, so store an empty one.
        if (group.length > 1) await runOnce(host, `${name}:answered`, () => {});
        return outcome;
      }),
    );
    for (const [offset, each] of settled.entries()) {
      if (each.status === 'rejected') throw each.reason;
      const index = from + offset;
      turnResults.results.push(
        await finishCall(host, `${turn}:tool:${index}`, calls[index] as ToolCall, each.value, toolOf(index)),
      );
      turnResults.context.push(...each.value.context);
    }
  }
  return turnResults;
}

function replayOutcome(host: RunHost, name: string, earlier: CallOutcome): CallOutcome {
  addStoredUsage(host, `${name}:look`);
  return earlier.picture
    ? { ...earlier, picture: (host.journal.get(`${name}:result`) as ExecutionResult).picture }
    : earlier;
}

async function callTool(host: RunHost, name: string, call: ToolCall, tool: Tool): Promise<CallOutcome> {
  const given = await parseCallArguments(host, call, tool);
  if (typeof given === 'string') return rejectCall(host, name, 'invalid_input', given);
  return callThroughHooks(host, name, call, tool, given);
}

/** Runs the hooks and the tool. If the tool returns a redirect, the new arguments go through the hooks too. */
async function callThroughHooks(
  host: RunHost,
  callName: string,
  call: ToolCall,
  tool: Tool,
  given: Json,
  redirects = 0,
): Promise<CallOutcome> {
  const name = redirects ? `${callName}:redirect:${redirects}` : callName;
  const { category, readOnly, deviceId } = tool;
  const about = {
    toolName: tool.name,
    tool: { name: tool.ownName ?? tool.name },
    toolCallId: call.id,
    category,
    readOnly,
    ...(deviceId && { deviceId }),
    ...(redirects > 0 && { redirects }),
  };

  const before = await raiseAndDecide(host, `${name}:pre`, 'tool.pre_execute', Json.of({ ...about, toolInput: given }));
  // The arguments of a blocked call are kept only in its event, where later rules still mask them.
  if (before.verdict === 'block')
    return toOutcome(
      errorResult('blocked', blockedMessage(redirects ? 'its redirect' : 'the call', before)),
      before.context,
    );
  const input = Json.trusted(before.data).get('toolInput') ?? Json.NULL;
  const fault = input.text === given.text ? undefined : await argumentsError(host, input, tool);
  if (fault)
    return rejectCall(host, name, 'invalid_input', `a hook rewrote the arguments, and now ${fault}`, before.context);

  const wasBegun = host.journal.get(`${name}:started`) ?? host.journal.get(`${name}:result`);
  const obstacle = wasBegun ? undefined : await tool.checkAvailable?.(name);
  if (obstacle?.kind === 'blocked') return toOutcome(errorResult('blocked', obstacle.message), before.context);

  const shown = redirects ? Json.trusted(host.progress.openCalls?.[callName]?.input ?? input.text) : input;
  const hold = (outcome: ExecutionResult): void => trackOpenCall(host, callName, call, toOutcome(outcome, [], shown));
  if (wasBegun) hold(unfinishedResult(tool));
  const start = (): ExecutionResult | Promise<ExecutionResult> => {
    hold(unfinishedResult(tool));
    if (!redirects) host.emit({ type: 'tool_start', id: call.id, name: tool.name, input: truncateInput(input.text) });
    return obstacle ? errorResult(obstacle.kind, obstacle.message) : executeTool(host, name, tool, input, redirects);
  };
  const run = (): Promise<ExecutionResult> =>
    runStep(host, `${name}:result`, () => interruptedResult(host, name) ?? start());
  const result = await (isRepeatable(tool) ? run() : host.uninterrupted(run));
  if (result.redirect) {
    const next = await callThroughHooks(host, callName, call, tool, Json.trusted(result.redirect), redirects + 1);
    return { ...next, input: input.text, context: [...before.context, ...next.context] };
  }
  hold(errorResult('interrupted', 'the call ran, but the run ended before the hooks had passed its result'));
  const { output, error, picture } = await interpretImage(tool, `${name}:look`, input, result);
  const pictureBytes = result.picture?.data.length;

  const data = Json.of({ ...about, toolInput: input, toolOutput: Json.trusted(output), isError: error !== null });
  const decision = await raiseEvent(host, `${name}:post`, 'tool.post_execute', data);
  const left = Json.trusted(decision.data);
  // A hook that dropped the output did not mean the model to see it.
  const seenOutput = (left.get('toolOutput') ?? Json.NULL).text;
  const isUnchanged = seenOutput === output || isDeepStrictEqual(JSON.parse(seenOutput), JSON.parse(output));
  // What a hook redacted must not stay in the journal. The image is dropped too, since it may show the same.
  if (!isUnchanged)
    await host.journal.replace(`${name}:result`, { output: seenOutput, error } satisfies ExecutionResult);
  const after = await resolveApproval(host, decision);
  const context = [...before.context, ...after.context];
  if (after.verdict === 'block') {
    const withheld = errorResult('blocked', `the call ran, but ${blockedMessage('its result', after)}`);
    return { ...toOutcome(withheld, context, input), pictureBytes };
  }
  const isError = left.get('isError')?.value ?? error !== null;
  const seen = { output: seenOutput, error: isError ? (error ?? 'refused') : null };
  return { ...toOutcome(seen, context, input), pictureBytes, picture: isUnchanged && !isError ? picture : undefined };
}

/** Fails a call that cannot be made, unless an earlier worker started it while it still could be. */
function rejectCall(
  host: RunHost,
  name: string,
  kind: ToolErrorKind,
  message: string,
  context?: string[],
): CallOutcome {
  return toOutcome(interruptedResult(host, name) ?? errorResult(kind, message), context);
}

function toOutcome({ output, error }: ExecutionResult, context: string[] = [], input = Json.NULL): CallOutcome {
  const json = Json.trusted(output);
  const text = json.kind === 'string' ? (json.value as string) : json.text;
  return { input: input.text, output: truncateMiddle(text, MAX_RESULT_LENGTH), error, context };
}

function summarizeCall({ id, name }: ToolCall, { input, output, error }: CallOutcome): ToolCallSummary {
  return { id, name, input: truncateInput(input), output: truncateMiddle(output, MAX_SHOWN_LENGTH), error };
}

function trackOpenCall({ progress }: RunHost, name: string, call: ToolCall, soFar: CallOutcome): void {
  progress.openCalls = { ...progress.openCalls, [name]: summarizeCall(call, soFar) };
}

async function finishCall(
  host: RunHost,
  name: string,
  call: ToolCall,
  outcome: CallOutcome,
  tool?: Tool,
): Promise<ToolResult> {
  const { progress } = host;
  const { input, output, error, picture, pictureBytes } = outcome;
  const summary = summarizeCall(call, outcome);
  // Abort while the call is still in `openCalls`, or the feed would never get its `tool_end`.
  if (!host.journal.get(`${name}:end`)) host.signal.throwIfAborted();
  const { [name]: _, ...stillOpen } = progress.openCalls ?? {};
  progress.openCalls = Object.keys(stillOpen).length > 0 ? stillOpen : undefined;
  const planBefore = progress.plan;
  progress.toolCalls.push(summary);
  if (pictureBytes) progress.pictureBytes = (progress.pictureBytes ?? 0) + pictureBytes;
  if (!error) tool?.apply?.(Json.trusted(input), progress);
  await runStep(host, `${name}:end`, () => {
    host.emit({ type: 'tool_end', ...summary });
    if (progress.plan && progress.plan !== planBefore) host.emit({ type: 'plan', plan: progress.plan });
    return { ...outcome, picture: picture && true };
  });
  await host.share?.hold(input.length + output.length);
  const told = error ? `Error (${error}): ${output}` : output;
  return {
    type: 'tool_result',
    callId: call.id,
    content: [
      { type: 'text', text: told.trim() ? told : '[no output]' },
      ...(typeof picture === 'object' ? [{ type: 'image' as const, source: picture }] : []),
    ],
    isError: error !== null,
  };
}

/** The arguments, or what is wrong with them. */
async function parseCallArguments(host: RunHost, { arguments: text }: ToolCall, tool: Tool): Promise<Json | string> {
  if (Buffer.byteLength(text) > MAX_ARGUMENTS_BYTES)
    return `the arguments are larger than ${MAX_ARGUMENTS_BYTES} bytes`;
  let input: Json;
  try {
    const given = Json.parse(text.trim() || '{}', MAX_ARGUMENTS_DEPTH);
    input = tool.ownArguments?.(given).check(MAX_ARGUMENTS_DEPTH) ?? given;
  } catch (error) {
    return `the arguments are not valid JSON: ${errorMessage(error)}`;
  }
  return (await argumentsError(host, input, tool)) ?? input;
}

async function argumentsError({ share }: RunHost, input: Json, tool: Tool): Promise<string | undefined> {
  await share?.pause();
  const fault = input.kind === 'object' ? await tool.check(input, share) : 'they must be a JSON object';
  return fault && `the arguments do not fit the tool: ${fault}`;
}

function unknownToolMessage(name: string, tools: readonly Tool[]): string {
  const names = tools.map((tool) => tool.name);
  const near = closestMatch(name, names);
  const hint = near ? `did you mean "${near}"?` : `use one of: ${names.join(', ') || 'none'}`;
  return `no tool ${JSON.stringify(name.slice(0, 100))} is available in this run; ${hint}`;
}

function truncateInput(text: string): string {
  return text.length <= MAX_SHOWN_LENGTH ? text : JSON.stringify(truncateMiddle(text, MAX_SHOWN_LENGTH));
}

// The agent loop.
//
// `runAgent` first prepares the run: it loads the history, memories and tools, and may classify the request and make a
// plan. Then it calls the model, runs the tools that the model asks for (tool-calls.ts), and repeats until the model
// answers without a tool call. With `reflection` on, that answer is reviewed once and may be sent back for revision.
//
// Thinking, tool calls and the answer are each raised as an event, which hooks can change or block. Output is streamed
// to the feed only if no such hook exists. All I/O goes through RunHost, and every result is stored as a step, so that
// the loop can be replayed: read journal.ts before changing it.

import { Json, textOfContent } from '#contracts';
import {
  type AssistantMessage,
  incompleteReason,
  type InputSize,
  type ModelRequest,
  requestTokens,
  joinTextParts,
  toolCallsOf,
  userText,
} from '#llm';
import { BACKGROUND_STEP, type RunHost, type ChainDecision, RunFailure, type RunTask } from './host.js';
import { blockedMessage, raiseAndDecide, resolveApproval, runOnce, runStep } from './journal.js';
import { askModel, isBudgetSpent, type ModelAnswer, type StreamedOutput } from './model-step.js';
import { makePlan } from './planning.js';
import { filterPlanTools, buildRequestPrefix, taggedParts, toModelParts, toolsForMode } from './prompt.js';
import { classifyRequest, reviewAnswer, type TaskSummary } from './side-prompts.js';
import { runToolCalls } from './tool-calls.js';
import { loadDeviceTools } from './tools/device/device-tools.js';
import type { Tool } from './tools/tool.js';
import { buildToolbox } from './tools/tool-search.js';
import { Transcript } from './transcript.js';

/** How many messages of the history the classifier, planner and reviewer see. */
const RECENT_MESSAGES = 6;
/** Messages get at least this share of the context, however large the instructions and tools are. */
const MIN_MESSAGE_SHARE = 0.25;

interface PreparedRun {
  transcript: Transcript;
  tools: Tool[];
  summary: TaskSummary;
}

interface FinalAnswer {
  text: string;
  /** The text was already streamed to the feed. */
  streamed: boolean;
}

/**
 * Returns the response, or null if a hook muted it. Throws RunFailure if the run fails, and RunSuspended if it must
 * wait. Called again with the same journal, it continues where it stopped.
 */
export async function runAgent(host: RunHost, task: RunTask): Promise<string | null> {
  const input = await resolveApproval(host, task.input);
  if (input.verdict === 'block') throw new RunFailure(blockedMessage('the input', input));
  if (input.verdict === 'mute') return null;
  if (input.replyText) return sendAnswer(host, { text: input.replyText, streamed: false });
  const draft = await runTurns(host, task, await prepareRun(host, task, input));
  return task.forMessage ? handOverToMessage(host, draft) : sendAnswer(host, draft);
}

/** The text is kept out of the feed if a `message.send` hook may still change it. */
async function handOverToMessage(host: RunHost, { text, streamed }: FinalAnswer): Promise<string> {
  if (!streamed && text && !host.hasBlockingHooks('message.send'))
    await runOnce(host, 'send:shown', () => host.emit({ type: 'text', text }));
  return text;
}

async function prepareRun(host: RunHost, task: RunTask, input: ChainDecision): Promise<PreparedRun> {
  const content = Json.trusted(input.data).get('content')?.value;
  const text = textOfContent(content) ?? '';
  const { history, memories } = await runStep(host, BACKGROUND_STEP, () => host.loadBackground(text));
  const recent = [...history.slice(-RECENT_MESSAGES), { role: 'user', text }];
  const conversation = recent.map(({ role, text: said }) => `${role}: ${said}`).join('\n');
  const own = await host.tools();
  const device = await loadDeviceTools(host, task.agent, own);
  const given = [...device.context, ...task.context, ...input.context];
  const known = [...memories, ...given].join('\n\n');
  const summary: TaskSummary = { ...(known && { context: known }), conversation };

  const all = [...own.filter(({ name }) => !device.tools.some((tool) => tool.name === name)), ...device.tools];
  const available = toolsForMode(task.mode, all);
  const path =
    task.agent.routing && task.mode !== 'plan' ? await classifyRequest(host, task.agent, summary, available) : 'task';
  const plan = task.mode === 'plan' || path === 'complex' ? await makePlan(host, task, summary, available) : undefined;

  const context = [...taggedParts('memory', memories), ...taggedParts('context', given)];
  const transcript = new Transcript(history, { role: 'user', content: [...context, ...toModelParts(content)] });
  if (plan) transcript.add({ role: 'user', content: plan });
  const tools = path === 'chat' ? [] : filterPlanTools(available, { hasPlan: plan !== undefined });
  return { transcript, tools, summary };
}

/** Calls the model and runs the tools it asks for, until it gives an answer. */
async function runTurns(
  host: RunHost,
  { agent, mode, forMessage }: RunTask,
  { transcript, tools, summary }: PreparedRun,
): Promise<FinalAnswer> {
  const { listed, callable } = buildToolbox(tools);
  const prefix = buildRequestPrefix(agent, mode, listed, host.startedAt);
  const reserved = requestTokens(prefix);
  let previous: InputSize | undefined;
  let mayRevise = agent.reflection;
  for (let iteration = 1; iteration <= agent.maxIterations; iteration++) {
    const turn = `turn:${iteration}`;
    const thinking = !host.hasBlockingHooks('agent.think');
    const allowed = { thinking, text: thinking && !mayRevise && !host.hasBlockingHooks('message.send') };
    const request = (tokens: number): ModelRequest => ({
      ...prefix,
      maxTokens: agent.maxTokens,
      previous,
      messages: transcript.fitTo(Math.max(tokens - reserved, tokens * MIN_MESSAGE_SHARE)),
    });
    // Any other answer leads to an event or a further call, so it must be durable first.
    const isLast = ({ message, stopReason }: ModelAnswer): boolean =>
      forMessage === true &&
      !mayRevise &&
      stopReason !== 'paused' &&
      message.content.every(({ type }) => type === 'text');
    const completion = await askModel(host, agent, { name: turn, request, live: allowed, isLast });
    const { message, stopReason, live = allowed } = completion;
    previous = completion.inputSize;
    host.progress.iterations = iteration;
    if (stopReason !== 'paused' && incompleteReason(completion)) throw new RunFailure(incompleteReason(completion));
    transcript.add(message);

    const calls = toolCallsOf(message);
    const thought = await raiseThinking(host, turn, message, live);
    const refusal = thought?.verdict === 'block' ? blockedMessage('this line of thought', thought) : undefined;
    if (calls.length > 0) {
      // Do not run tools whose results the model would never see.
      if (iteration === agent.maxIterations) break;
      const { results, context } = await runToolCalls(host, turn, calls, callable, refusal);
      transcript.add({
        role: 'user',
        content: [...results, ...taggedParts('context', [...(thought?.context ?? []), ...context])],
      });
      continue;
    }
    if (refusal) throw new RunFailure(refusal);
    if (stopReason === 'paused') continue;

    const text = joinTextParts(message);
    // Skip the review if no iteration or budget is left for a revised answer.
    const hasRoom = iteration < agent.maxIterations && !isBudgetSpent(host, agent);
    const check = mayRevise && hasRoom ? await reviewAnswer(host, agent, summary, text) : undefined;
    if (!check?.needsRevision || isBudgetSpent(host, agent)) return { text, streamed: live.text };
    mayRevise = false;
    const faults = [check.feedback, ...check.issues].filter(Boolean).join('\n- ');
    transcript.add(
      userText(
        `Your answer was checked before sending. Give a better one, without mentioning this check.\n- ${faults}`,
      ),
    );
    transcript.add({ role: 'user', content: taggedParts('context', thought?.context ?? []) });
  }
  throw new RunFailure(
    `the run reached its iteration limit of ${agent.maxIterations} with no answer; raise the agent's maxIterations`,
  );
}

/** Raises `agent.think` with the thinking and any text before tool calls, then emits what was not streamed. */
async function raiseThinking(
  host: RunHost,
  turn: string,
  message: AssistantMessage,
  live: StreamedOutput,
): Promise<ChainDecision | undefined> {
  const acts = toolCallsOf(message).length > 0;
  const thinking = message.content.map((part) => (part.type === 'thinking' ? part.text : '')).join('');
  const aside = acts ? joinTextParts(message) : '';
  if (!acts && !thinking) return undefined;
  const decision = await raiseAndDecide(
    host,
    `${turn}:think`,
    'agent.think',
    Json.of({ content: [thinking, aside].filter(Boolean).join('\n\n') }),
  );
  const left = textOfContent(Json.trusted(decision.data).get('content')?.value);
  const unshown = live.thinking ? (live.text ? '' : aside) : left;
  if (unshown && decision.verdict !== 'block')
    await runOnce(host, `${turn}:thought`, () => host.emit({ type: 'thinking', text: unshown }));
  return decision;
}

async function sendAnswer(host: RunHost, { text, streamed }: FinalAnswer): Promise<string | null> {
  const decision = await raiseAndDecide(host, 'send', 'message.send', Json.of({ role: 'assistant', content: text }));
  const allowed = decision.verdict === 'allow';
  const response = allowed ? (textOfContent(Json.trusted(decision.data).get('content')?.value) ?? '') : null;
  if (!streamed || response !== text) {
    await runOnce(host, 'send:shown', () => {
      // Happens only if a hook was added while the text was streaming.
      if (streamed) host.emit({ type: 'reset', reason: 'a hook changed the answer' });
      if (response) host.emit({ type: 'text', text: response });
    });
  }
  if (decision.verdict === 'block') throw new RunFailure(blockedMessage('the answer', decision));
  // The answer is already sent. This event only adds it to the session history, so its verdict is ignored.
  if (response)
    await runStep(host, 'said', () =>
      host.raise('said', 'message.generate', Json.of({ role: 'assistant', content: response })),
    );
  return response;
}

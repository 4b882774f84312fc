// The agent loop.
//
// `runAgent` first prepares the run: it loads the history, memories and tools, and may classify the request and make a
// plan. Then it calls the model, runs the tools that the model asks for (tool-calls.ts), and repeats until the model
// answers without a tool call. With `reflection` on, that answer is reviewed once and may be sent back for revision.
//
// Thinking, tool calls and the answer are each raised as an event, which hooks can change or block. Output is streamed
// to the feed unless a hook needs it whole (live-output.ts). All I/O goes through RunHost, and every result is stored
// as a step, so that the loop can be replayed: read journal.ts before changing it.

import { Json, textOfContent } from '#contracts';
import {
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
import { type ShownOutput, showRest } from './live-output.js';
import { askModel, isBudgetSpent, isCutShort, type ModelAnswer, outputOf, shownOf } from './model-step.js';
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
  /** What the feed already has of it. */
  shown: string;
}

/**
 * Returns the response, or null if a hook muted it. Throws RunFailure if the run fails, and RunSuspended if it must
 * wait. Called again with the same journal, it continues where it stopped.
 */
export async function runAgent(host: RunHost, task: RunTask): Promise<string | null> {
  const input = await resolveApproval(host, task.input);
  if (input.verdict === 'block') throw new RunFailure(blockedMessage('the input', input));
  if (input.verdict === 'mute') return null;
  if (input.replyText) return sendAnswer(host, { text: input.replyText, shown: '' });
  const draft = await runTurns(host, task, await prepareRun(host, task, input));
  return task.forMessage ? handOverToMessage(host, draft) : sendAnswer(host, draft);
}

/** The message raises `message.send` after the run has ended, so the feed gets only what those hooks are sure to pass. */
async function handOverToMessage(host: RunHost, { text, shown }: FinalAnswer): Promise<string> {
  const stream = host.openStream('message.send');
  const wanted = stream ? stream.push(text) + (await stream.end()) : '';
  if (wanted !== shown) await runOnce(host, 'send:shown', () => showRest(host, 'text', shown, wanted));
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
    const completion = await askModel(host, agent, { name: turn, request, live: { text: !mayRevise }, isLast });
    const { message, stopReason } = completion;
    previous = completion.inputSize;
    host.progress.iterations = iteration;
    if (isCutShort(completion)) throw new RunFailure(incompleteReason(completion));
    transcript.add(message);

    const calls = toolCallsOf(message);
    const { thought, shown } = await raiseThinking(host, turn, completion);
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
    if (!check?.needsRevision || isBudgetSpent(host, agent)) return { text, shown };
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

/**
 * Raises `agent.think` with the thinking and any text before tool calls, then emits what was not streamed. `shown` is
 * what the feed then has of the answer's text.
 */
async function raiseThinking(
  host: RunHost,
  turn: string,
  answer: ModelAnswer,
): Promise<{ thought?: ChainDecision; shown: string }> {
  const acts = toolCallsOf(answer.message).length > 0;
  const contentOf = ({ thinking, text }: ShownOutput): string => [thinking, acts && text].filter(Boolean).join('\n\n');
  const live = shownOf(answer);
  const [content, shown] = [contentOf(outputOf(answer)), contentOf(live)];
  if (!acts && !content) return { shown: live.text };
  const thought = await raiseAndDecide(host, `${turn}:think`, 'agent.think', Json.of({ content }));
  const wanted = thought.verdict === 'block' ? '' : textIn(thought);
  const goesOn = wanted.startsWith(shown);
  // Text before a tool call was also redacted as an answer would be. That is no reason to show it again in full.
  if (wanted === shown || (!goesOn && wanted === content)) return { thought, shown: live.text };
  const kind = goesOn && acts && live.text ? 'text' : 'thinking';
  await runOnce(host, `${turn}:thought`, () => showRest(host, kind, shown, wanted));
  return { thought, shown: goesOn ? live.text : '' };
}

function textIn({ data }: ChainDecision): string {
  return textOfContent(Json.trusted(data).get('content')?.value) ?? '';
}

async function sendAnswer(host: RunHost, { text, shown }: FinalAnswer): Promise<string | null> {
  const decision = await raiseAndDecide(host, 'send', 'message.send', Json.of({ role: 'assistant', content: text }));
  const response = decision.verdict === 'allow' ? textIn(decision) : null;
  if (response !== shown) await runOnce(host, 'send:shown', () => showRest(host, 'text', shown, response ?? ''));
  if (decision.verdict === 'block') throw new RunFailure(blockedMessage('the answer', decision));
  // The answer is already sent. This event only adds it to the session history, so its verdict is ignored.
  if (response)
    await runStep(host, 'said', () =>
      host.raise('said', 'message.generate', Json.of({ role: 'assistant', content: response })),
    );
  return response;
}

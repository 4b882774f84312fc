import { Json, textOfContent } from '#contracts';
import {
  type AssistantMessage,
  failureOf,
  type InputSize,
  type ModelRequest,
  requestTokens,
  textOf,
  toolCallsOf,
  userText,
} from '#llm';
import { type Brief, review, route } from './advisers.js';
import { BACKGROUND, type Host, RunFailure, type Ruling, type Task } from './host.js';
import { askModel, isBudgetSpent, type Live } from './model-step.js';
import { partsOf } from './opening.js';
import { makePlan } from './planning.js';
import { markedParts, offered, prefixOf, toolsFor } from './prompt.js';
import { blockedBecause, decided, govern, once, step } from './steps.js';
import { answerCalls } from './tool-calls.js';
import { fromDevice } from './tools/device/device-tools.js';
import type { Tool } from './tools/tool.js';
import { toolboxOf } from './tools/tool-search.js';
import { Transcript } from './transcript.js';

/** How much of the session the router, the planner and the reviewer are shown. */
const RECENT_UTTERANCES = 6;
/** Of the context, however much the instructions and tools take. */
const MIN_MESSAGE_SHARE = 0.25;

interface Setting {
  transcript: Transcript;
  tools: Tool[];
  brief: Brief;
}

interface Draft {
  text: string;
  /** The feed has had it already. */
  streamed: boolean;
}

/**
 * Takes a task to its response, which is null when a hook muted it. Throws RunFailure when the run fails, and Parked
 * when it must wait. Called again with the same journal, it goes on from where it stood.
 */
export async function runAgent(host: Host, task: Task): Promise<string | null> {
  const input = await decided(host, task.input);
  if (input.verdict === 'block') throw new RunFailure(blockedBecause('the input', input));
  if (input.verdict === 'mute') return null;
  if (input.replyText) return send(host, { text: input.replyText, streamed: false });
  const draft = await iterate(host, task, await prepare(host, task, input));
  return task.forMessage ? handOver(host, draft) : send(host, draft);
}

/** The feed does not get what a hook may yet change. */
async function handOver(host: Host, { text, streamed }: Draft): Promise<string> {
  if (!streamed && text && !host.isGoverned('message.send'))
    await once(host, 'send:shown', () => host.emit({ type: 'text', text }));
  return text;
}

async function prepare(host: Host, task: Task, input: Ruling): Promise<Setting> {
  const content = Json.trusted(input.data).get('content')?.value;
  const text = textOfContent(content) ?? '';
  const { history, memories } = await step(host, BACKGROUND, () => host.background(text));
  const recent = [...history.slice(-RECENT_UTTERANCES), { role: 'user', text }];
  const conversation = recent.map(({ role, text: said }) => `${role}: ${said}`).join('\n');
  const own = await host.tools();
  const device = await fromDevice(host, task.agent, own);
  const given = [...device.context, ...task.context, ...input.context];
  const known = [...memories, ...given].join('\n\n');
  const brief: Brief = { ...(known && { context: known }), conversation };

  const all = [...own.filter(({ name }) => !device.tools.some((tool) => tool.name === name)), ...device.tools];
  const available = toolsFor(task.mode, all);
  const path = task.agent.routing && task.mode !== 'plan' ? await route(host, task.agent, brief, available) : 'task';
  const plan = task.mode === 'plan' || path === 'complex' ? await makePlan(host, task, brief, available) : undefined;

  const context = [...markedParts('memory', memories), ...markedParts('context', given)];
  const transcript = new Transcript(history, { role: 'user', content: [...context, ...partsOf(content)] });
  if (plan) transcript.add({ role: 'user', content: plan });
  const tools = path === 'chat' ? [] : offered(available, { hasPlan: plan !== undefined });
  return { transcript, tools, brief };
}

/** Think, act, observe, until the model answers. */
async function iterate(host: Host, { agent, mode }: Task, { transcript, tools, brief }: Setting): Promise<Draft> {
  const { listed, callable } = toolboxOf(tools);
  const prefix = prefixOf(agent, mode, listed, host.startedAt);
  const reserved = requestTokens(prefix);
  let previous: InputSize | undefined;
  let mayRevise = agent.reflection;
  for (let iteration = 1; iteration <= agent.maxIterations; iteration++) {
    const turn = `turn:${iteration}`;
    const thinking = !host.isGoverned('agent.think');
    const allowed = { thinking, text: thinking && !mayRevise && !host.isGoverned('message.send') };
    const request = (tokens: number): ModelRequest => ({
      ...prefix,
      maxTokens: agent.maxTokens,
      previous,
      messages: transcript.fitted(Math.max(tokens - reserved, tokens * MIN_MESSAGE_SHARE)),
    });
    const completion = await askModel(host, agent, { name: turn, request, live: allowed });
    const { message, stopReason, live = allowed } = completion;
    previous = completion.inputSize;
    host.progress.iterations = iteration;
    if (stopReason !== 'paused' && failureOf(completion)) throw new RunFailure(failureOf(completion));
    transcript.add(message);

    const calls = toolCallsOf(message);
    const thought = await think(host, turn, message, live);
    const refusal = thought?.verdict === 'block' ? blockedBecause('this line of thought', thought) : undefined;
    if (calls.length > 0) {
      // Nothing is done whose result the model would never see.
      if (iteration === agent.maxIterations) break;
      const { results, context } = await answerCalls(host, turn, calls, callable, refusal);
      transcript.add({
        role: 'user',
        content: [...results, ...markedParts('context', [...(thought?.context ?? []), ...context])],
      });
      continue;
    }
    if (refusal) throw new RunFailure(refusal);
    if (stopReason === 'paused') continue;

    const text = textOf(message);
    // With no room for a second answer, the first is better than none.
    const hasRoom = iteration < agent.maxIterations && !isBudgetSpent(host, agent);
    const check = mayRevise && hasRoom ? await review(host, agent, brief, text) : undefined;
    if (!check?.needsRevision || isBudgetSpent(host, agent)) return { text, streamed: live.text };
    mayRevise = false;
    const faults = [check.feedback, ...check.issues].filter(Boolean).join('\n- ');
    transcript.add(
      userText(
        `Your answer was checked before sending. Give a better one, without mentioning this check.\n- ${faults}`,
      ),
    );
    transcript.add({ role: 'user', content: markedParts('context', thought?.context ?? []) });
  }
  throw new RunFailure(
    `the run reached its iteration limit of ${agent.maxIterations} with no answer; raise the agent's maxIterations`,
  );
}

/** Raises what the model thought, and what it said on the way to a tool. The feed gets it now if it could not before. */
async function think(host: Host, turn: string, message: AssistantMessage, live: Live): Promise<Ruling | undefined> {
  const acts = toolCallsOf(message).length > 0;
  const thinking = message.content.map((part) => (part.type === 'thinking' ? part.text : '')).join('');
  const aside = acts ? textOf(message) : '';
  if (!acts && !thinking) return undefined;
  const ruling = await govern(
    host,
    `${turn}:think`,
    'agent.think',
    Json.of({ content: [thinking, aside].filter(Boolean).join('\n\n') }),
  );
  const left = textOfContent(Json.trusted(ruling.data).get('content')?.value);
  const unshown = live.thinking ? (live.text ? '' : aside) : left;
  if (unshown && ruling.verdict !== 'block')
    await once(host, `${turn}:thought`, () => host.emit({ type: 'thinking', text: unshown }));
  return ruling;
}

async function send(host: Host, { text, streamed }: Draft): Promise<string | null> {
  const ruling = await govern(host, 'send', 'message.send', Json.of({ role: 'assistant', content: text }));
  const allowed = ruling.verdict === 'allow';
  const response = allowed ? (textOfContent(Json.trusted(ruling.data).get('content')?.value) ?? '') : null;
  if (!streamed || response !== text) {
    await once(host, 'send:shown', () => {
      // Only when a hook was added while the text was on its way.
      if (streamed) host.emit({ type: 'reset', reason: 'a hook changed the answer' });
      if (response) host.emit({ type: 'text', text: response });
    });
  }
  if (ruling.verdict === 'block') throw new RunFailure(blockedBecause('the answer', ruling));
  // It has been sent, so this only puts it in the session's history: no verdict is waited for.
  if (response)
    await step(host, 'said', () =>
      host.raise('said', 'message.generate', Json.of({ role: 'assistant', content: response })),
    );
  return response;
}

import { DEFAULT_LIMITS, type HookEvent, Json } from '#contracts';
import { CompiledRule, openTextStream, Pacer, redactEvent } from '#hooks';
import {
  type CallOptions,
  type Completion,
  type ModelClient,
  ModelError,
  type ModelRequest,
  joinTextParts,
} from '#llm';
import {
  type AgentSettings,
  type RunBackground,
  type FeedEntry,
  type RunHost,
  type ToolInvocation,
  newProgress,
  RunSuspended,
  type ChainDecision,
  runAgent,
  RunFailure,
  type RunDevice,
  type RunMode,
  type Tool,
} from '../src/index.js';

/** One answer of the model. A call is a tool's name and its arguments; text as arguments is sent as it is. */
export interface Said {
  text?: string;
  json?: unknown;
  thinking?: string;
  calls?: [name: string, input?: object | string][];
  stop?: Completion['stopReason'];
  /** Thrown once the text has been streamed. */
  error?: ModelError;
}

type Answer = Said | string;
type HookAnswer = Partial<Omit<ChainDecision, 'data'>> & { data?: unknown };

export interface Setup {
  /** A list is played in order, and its last answer repeats. */
  model: Answer[] | ((request: ModelRequest) => Answer);
  /** Answers in place of `model`, and keeps the input limit, as in the gateway. */
  client?: ModelClient;
  tools?: Tool[];
  device?: RunDevice;
  /** The blocking hook of each type of event. */
  hooks?: Record<string, (data: any) => HookAnswer | undefined>;
  /** The patterns of a redacting rule on each type of event. It runs after that type's hook. */
  rules?: Record<string, string[]>;
  /** Streams the model's output in pieces of this length, and calls `onChunk` after each. */
  chunkLength?: number;
  onChunk?: () => void;
  agent?: Partial<AgentSettings>;
  mode?: RunMode;
  input?: unknown;
  ruling?: Partial<ChainDecision>;
  context?: string[];
  background?: Partial<RunBackground>;
  startedAt?: Date;
  forMessage?: boolean;
  /** Called before and after each write to the journal. If it gives true, the worker is lost there. */
  crashes?: () => boolean;
}

export class Crash extends Error {}

export const CALL_USAGE = { inputTokens: 100, outputTokens: 20, cacheReadTokens: 0, cacheWriteTokens: 0 };

const AGENT: AgentSettings = {
  model: 'any',
  instructions: 'Be brief.',
  maxIterations: 20,
  maxTokens: 1000,
  contextTokens: 100_000,
  tokenBudget: null,
  thinking: null,
  routing: false,
  reflection: false,
};

/** A tool whose arguments may be anything but a `path` that is not text. */
export function tool(
  name: string,
  readOnly: boolean,
  run: (input: any, invocation: ToolInvocation) => unknown = () => `${name} done`,
) {
  const inputs: any[] = [];
  const made: Tool & { inputs: any[] } = {
    name,
    readOnly,
    inputs,
    description: `Does ${name}.`,
    category: 'system',
    inputSchema: { type: 'object', properties: { path: { type: 'string' } } },
    check: (input) => ((input.get('path')?.kind ?? 'string') === 'string' ? undefined : 'path must be text'),
    async run(input, invocation) {
      inputs.push(input.value);
      const output = await run(input.value, invocation);
      return typeof output === 'string' || output instanceof Json ? output : Json.of(output);
    },
  };
  return made;
}

/** All that is outside one run, in memory. Each `run` is a new worker that takes it up from its journal. */
export function worldOf(setup: Setup) {
  const steps = new Map<string, string>();
  const rulings = new Map<string, ChainDecision>();
  const world = {
    setup,
    steps,
    requests: [] as ModelRequest[],
    events: [] as { type: string; data: any }[],
    feed: [] as FeedEntry[],
    sleeps: [] as number[],
    decisions: new Map<string, { approved: boolean; reason: string }>(),
    progress: newProgress(),
    controller: new AbortController(),
    run,
    /** The tool results in the latest request, oldest first. */
    results: () => resultsIn(world.requests.at(-1)!),
    shown: (type: 'text' | 'thinking') => world.feed.map((entry) => (entry.type === type ? entry.text : '')).join(''),
  };

  function complete(request: ModelRequest, { onDelta }: CallOptions): Completion {
    const { model } = setup;
    const index = world.requests.push(request) - 1;
    const answer = Array.isArray(model) ? model[Math.min(index, model.length - 1)]! : model(request);
    const said: Said = typeof answer === 'string' ? { text: answer } : answer;
    const { json, text = JSON.stringify(json), thinking, calls = [], stop, error } = said;
    const content: Completion['message']['content'] = [];
    for (const [type, part] of [['thinking', thinking] as const, ['text', text] as const]) {
      if (!part) continue;
      content.push({ type, text: part });
      for (let at = 0; at < part.length; at += setup.chunkLength ?? Infinity) {
        onDelta?.({ type, text: part.slice(at, at + (setup.chunkLength ?? Infinity)) });
        setup.onChunk?.();
      }
    }
    if (error) throw error;
    for (const [at, [name, input = {}]] of calls.entries()) {
      const given = typeof input === 'string' ? input : JSON.stringify(input);
      content.push({ type: 'tool_call', id: `call_${turnOf(request)}_${at}`, name, arguments: given });
    }
    const stopReason = stop ?? (calls.length > 0 ? 'tool_calls' : 'end');
    return { message: { role: 'assistant', content }, stopReason, usage: CALL_USAGE };
  }

  function rulesOn(type: string) {
    const redact = setup.rules?.[type]?.map((pattern) => ({ pattern, replacement: '#' }));
    const rule = { id: type, name: type, priority: 100, shadow: false, onFailure: 'block', timeoutMs: 5000 } as const;
    return redact ? [{ ...rule, policy: new CompiledRule({ redact }) }] : [];
  }

  function eventOf(type: string, data = Json.EMPTY_OBJECT) {
    return { type, data, metadata: Json.EMPTY_OBJECT, reply: null } as HookEvent;
  }

  async function raise(name: string, type: string, data: Json): Promise<ChainDecision> {
    const key = `${name}:${data.text}`;
    if (!rulings.has(key)) {
      world.events.push({ type, data: data.value });
      const { data: changed, ...answer } = setup.hooks?.[type]?.(data.value) ?? {};
      const approvalId = answer.verdict === 'ask' ? `approval:${name}` : undefined;
      const request = { rules: rulesOn(type), purpose: 'use', limits: DEFAULT_LIMITS, pacer: new Pacer() } as const;
      // Of no built-in type, so that it is given no reply.
      const event = await redactEvent(eventOf('run.text', changed === undefined ? data : Json.of(changed)), request);
      rulings.set(key, { ...allowed(event.data), approvalId, ...answer });
    }
    return rulings.get(key)!;
  }

  async function run(): Promise<{ response?: string | null; error?: string; parked?: RunSuspended['on'] }> {
    const controller = (world.controller = new AbortController());
    const known = new Map(steps);
    let unstored: FeedEntry[] = [];
    let lost = false;
    const crashPoint = () => {
      lost ||= setup.crashes?.() ?? false;
      if (!lost) return;
      controller.abort(new Crash());
      throw new Crash();
    };
    const journal = {
      resuming: steps.size > 0,
      get: (name: string) => (known.has(name) ? JSON.parse(known.get(name)!) : undefined),
      async record(name: string, value: unknown) {
        journal.resuming = false;
        crashPoint();
        if (steps.has(name)) throw new Error(`the step ${name} was stored twice`);
        steps.set(name, JSON.stringify(value));
        world.feed.push(...unstored);
        unstored = [];
        crashPoint();
      },
      async replace(name: string, value: unknown) {
        steps.set(name, JSON.stringify(value));
        crashPoint();
      },
    };
    const { agent, client, mode = 'agent', input = 'Do it.', ruling, context = [] } = setup;
    const { model, maxTokens } = { ...AGENT, ...agent };
    const host: RunHost = {
      journal,
      progress: (world.progress = newProgress()),
      signal: controller.signal,
      complete: async (request, options) => client?.complete(request, options) ?? complete(request, options),
      inputLimit: {
        get: () => client?.inputLimit(model, maxTokens),
        set: (tokens) => client?.rememberInputLimit(model, maxTokens, tokens),
      },
      startedAt: setup.startedAt ?? new Date(2026, 2, 14, 12),
      tools: async () => setup.tools ?? [],
      device: setup.device,
      loadBackground: async () => ({ history: [], memories: [], ...setup.background }),
      raise,
      approval: async (id) => world.decisions.get(id),
      hasBlockingHooks: (type) => setup.hooks?.[type] !== undefined,
      openStream: (type) =>
        setup.hooks?.[type]
          ? undefined
          : openTextStream([{ event: eventOf(type), hooks: rulesOn(type) }], DEFAULT_LIMITS, new Pacer()),
      outputHooksVersion: () => Object.keys({ ...setup.hooks, ...setup.rules }).length,
      emit: (entry) => void unstored.push(entry),
      uninterrupted: (work) => work(),
      sleep: async (ms) => void world.sleeps.push(ms),
    };
    try {
      const opening = { ...allowed(Json.of({ role: 'user', content: input })), ...ruling };
      return {
        response: await runAgent(host, {
          agent: { ...AGENT, ...agent },
          mode,
          input: opening,
          context,
          forMessage: setup.forMessage,
        }),
      };
    } catch (error) {
      if (lost) throw new Crash();
      if (error instanceof RunSuspended) return { parked: error.on };
      if (error instanceof RunFailure) return { error: error.message };
      throw error;
    } finally {
      if (!lost) world.feed.push(...unstored);
    }
  }

  return world;
}

export type World = ReturnType<typeof worldOf>;

function allowed(data: Json): ChainDecision {
  return { verdict: 'allow', reason: null, data: data.text, replyText: null, context: [] };
}

/** How many times the assistant has spoken. */
export function turnOf({ messages }: ModelRequest) {
  return messages.filter(({ role }) => role === 'assistant').length;
}

export function resultsIn({ messages }: ModelRequest) {
  return messages.flatMap(({ content }) =>
    content.flatMap((part) => (part.type === 'tool_result' ? [joinTextParts(part)] : [])),
  );
}

/** The text of a request's messages, without the tool results. */
export function promptOf({ messages }: ModelRequest) {
  return messages.map(joinTextParts).join('\n');
}

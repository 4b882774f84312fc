import type { Fields } from './gateway-client.js';

/** The parts of OpenCode 2's plugin API that are used here. A hook has its effect by changing its event. */
export interface Host {
  location: { directory: string };
  tool: HookRegistry<{ 'execute.before': CallEvent; 'execute.after': ResultEvent }>;
  session: HookRegistry<SessionEvents>;
  shell?: HookRegistry<{ 'create.before': ShellEvent }>;
  permission?: HookRegistry<{ evaluate: PermissionEvent }>;
  mcp?: { list(): Promise<{ data: { name: string }[] }> };
  event?: { subscribe(options: { types: string[]; signal: AbortSignal }): AsyncIterable<BusEvent> };
}

interface HookRegistry<Events> {
  hook<Name extends keyof Events>(name: Name, callback: (event: Events[Name]) => Promise<void>): Promise<unknown>;
}

interface SessionEvents {
  prompt: PromptEvent;
  context: RequestEvent;
  compaction: RequestEvent;
  generate: RequestEvent;
  title: RequestEvent;
  'http.response': { sessionID: string; kind: string; response: Response };
  'experimental.ws.receive': { sessionID: string; kind: string; frame: string };
}

export interface CallEvent {
  tool: string;
  sessionID: string;
  /** The calls that a script makes have the id of the script's own. */
  id: string;
  input: unknown;
}

/**
 * The model is shown `content`, or `output` if there is none. A script gets `output`, or else the text of `content`.
 */
export interface Result {
  content?: string | ContentPart[];
  output?: unknown;
  metadata?: Fields;
}

/** The model is shown the message of the cause, if there is one. */
export interface ToolError {
  message?: string;
  error?: ToolError;
}

export type ResultEvent = CallEvent & ({ status: 'completed'; result: Result } | { status: 'error'; error: ToolError });

export interface ShellEvent {
  command: string;
  cwd: string;
}

export interface PermissionEvent {
  sessionID: string;
  action: string;
  resources: string[];
  source?: { id?: string };
  effect: string;
  message?: string;
}

export interface PromptEvent {
  sessionID: string;
  prompt: { text: string };
  metadata?: Fields;
}

export interface ContentPart {
  type: string;
  text?: string;
  /** These four are set on a tool's call or result. */
  id?: string;
  name?: string;
  input?: unknown;
  result?: { type: string; value: unknown };
}

export interface Message {
  id?: string;
  role: string;
  content: ContentPart[];
  metadata?: Fields;
}

/** A request to the model, before it is sent. */
export interface RequestEvent {
  sessionID: string;
  system: ContentPart[];
  messages: Message[];
}

export interface BusEvent {
  type: string;
  data: { sessionID: string; text?: string };
}

interface EffectModule {
  Effect: { succeed(value: unknown): unknown };
}

interface EffectHttpModule {
  HttpServerRespondable: { symbol: string };
  HttpServerResponse: { jsonUnsafe(body: unknown, options: { status: number }): unknown };
}

/**
 * Makes the error that blocks a prompt or command. For a plain Error, OpenCode 2 shows only "UnexpectedStatus: 500".
 * To show the reason, the error must carry an HTTP response, built with the `effect` library that OpenCode provides.
 */
export async function createBlockError(message: string): Promise<Error> {
  const error = new Error(message);
  try {
    const modules = await Promise.all(['effect', 'effect/http'].map((name) => import(/* @vite-ignore */ name)));
    const [{ Effect }, { HttpServerRespondable, HttpServerResponse }] = modules as [EffectModule, EffectHttpModule];
    const response = HttpServerResponse.jsonUnsafe({ _tag: 'InvalidRequestError', message }, { status: 400 });
    return Object.assign(error, { [HttpServerRespondable.symbol]: () => Effect.succeed(response) });
  } catch {
    // A plain Error still blocks, and the reason is in OpenCode's log.
    return error;
  }
}

import type { Fields } from './gateway.js';

/** The parts of OpenCode 2's plugin API that are used here. A hook has its effect by changing its event. */
export interface Host {
  location: { directory: string };
  tool: Domain<{ 'execute.before': CallEvent; 'execute.after': ResultEvent }>;
  session: Domain<SessionEvents>;
  shell?: Domain<{ 'create.before': ShellEvent }>;
  permission?: Domain<{ evaluate: PermissionEvent }>;
  mcp?: { list(): Promise<{ data: { name: string }[] }> };
  event?: { subscribe(options: { types: string[]; signal: AbortSignal }): AsyncIterable<BusEvent> };
}

interface Domain<Events> {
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

/** The model is shown `content`, or `output` if there is none. A script gets `output`, or else the text of `content`. */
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
  /** These are of a tool's call or result. */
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

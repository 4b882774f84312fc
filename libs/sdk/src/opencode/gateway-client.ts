const DEFAULT_URL = 'http://127.0.0.1:4665';
/** Longer than Hookline waits for an approval. */
const VERDICT_TIMEOUT_MS = 600_000;
const RECORD_TIMEOUT_MS = 10_000;

export type Fields = Record<string, unknown>;

export interface AdapterAnswer {
  blocked?: string;
  toolInput?: Fields;
  toolOutput?: unknown;
  content?: string;
  attachments?: unknown;
  context?: string;
  /** The event types that blocking hooks listen to. */
  hooks?: { blocking: string[] };
  /** Blocked only because Hookline gave no verdict, so the answer should not be cached. */
  isUnjudged?: boolean;
}

/** What differs between the versions of OpenCode. */
interface VersionOptions {
  /** Sent with every event. */
  fields?: Fields;
  headers?: Record<string, string>;
  /** Added to an error that a variable may have caused. */
  advice?: string;
}

/** Posts the events of one project folder to Hookline's OpenCode adapter, with each session's start and end. */
export class GatewayClient {
  private readonly sessions = new Map<string, Promise<unknown>>();

  constructor(
    private readonly directory: string,
    private readonly options: VersionOptions = {},
  ) {}

  /** Asks for a verdict. It fails closed: if the request fails, the answer is a block. */
  async judge(name: string, subject: string, sessionID: string | undefined, fields: Fields): Promise<AdapterAnswer> {
    if (sessionID !== undefined) {
      if (!this.sessions.has(sessionID)) this.sessions.set(sessionID, this.record('session.start', sessionID));
      await this.sessions.get(sessionID);
    }
    return this.post(name, sessionID, fields, VERDICT_TIMEOUT_MS).catch((error: Error) => ({
      blocked: `Hookline could not judge this ${subject}: ${error.message}${this.options.advice ?? ''}`,
      isUnjudged: true,
    }));
  }

  async endSession(sessionID: string): Promise<void> {
    if (this.sessions.delete(sessionID)) await this.record('session.end', sessionID);
  }

  async endAllSessions(): Promise<void> {
    await Promise.all([...this.sessions.keys()].map((sessionID) => this.endSession(sessionID)));
  }

  private record(name: string, sessionID: string): Promise<unknown> {
    return this.post(name, sessionID, {}, RECORD_TIMEOUT_MS).catch(() => {});
  }

  private async post(
    name: string,
    sessionID: string | undefined,
    fields: Fields,
    timeoutMs: number,
  ): Promise<AdapterAnswer> {
    const key = process.env.HOOKLINE_API_KEY?.trim();
    if (!key) throw new Error('HOOKLINE_API_KEY is not set; set it to a key that has only the scope adapter');
    const url = (process.env.HOOKLINE_URL?.trim() || DEFAULT_URL).replace(/(?<!\/)\/+$/, '').replace(/\/v1$/, '');
    const event = { hook_event_name: name, session_id: sessionID, cwd: this.directory, ...this.options.fields };
    const request = {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...this.options.headers },
      body: JSON.stringify({ ...event, ...fields, user_id: process.env.HOOKLINE_USER_ID }),
      redirect: 'error' as const,
      signal: AbortSignal.timeout(timeoutMs),
      // Bun would otherwise give up after five minutes.
      timeout: false,
    };
    const response = await fetch(`${url}/v1/adapters/opencode`, request).catch((error: Error) => {
      throw new Error(`there is no answer from ${url} (${error.message}); start Hookline, or correct HOOKLINE_URL`);
    });
    const answer = (await response.json().catch(() => undefined)) as (AdapterAnswer & { detail?: string }) | undefined;
    if (response.status === 200 && isAnswer(answer)) return answer;
    throw new Error(
      answer?.detail ?? `${url} answered ${response.status}, and not as Hookline does; check HOOKLINE_URL`,
    );
  }
}

/** A 200 from some other server must not count as "allow". */
function isAnswer(value: unknown): value is AdapterAnswer {
  const known = ['blocked', 'toolInput', 'toolOutput', 'content', 'attachments', 'context', 'hooks'];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return Object.keys(value).every((key) => known.includes(key));
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What the model is shown in place of a tool's output. */
export function resolveOutput({ blocked, toolOutput }: AdapterAnswer, original: unknown): unknown {
  if (blocked !== undefined) return `Hookline withheld this output: ${blocked}`;
  // Not `??`: a hook may empty the output with null.
  return toolOutput === undefined ? original : toolOutput;
}

/** What the user is shown in place of a text of the model. */
export function resolveText({ blocked, content }: AdapterAnswer, original: string): string {
  return blocked === undefined ? (content ?? original) : `Hookline withheld this message: ${blocked}`;
}

/** What the model is shown in place of the texts attached to a prompt. A list of another length withholds them all. */
export function resolveAttachments({ blocked, attachments }: AdapterAnswer, originals: string[]): string[] {
  if (blocked !== undefined) return originals.map(() => `Hookline withheld this attachment: ${blocked}`);
  if (attachments === undefined) return originals;
  const texts: unknown[] = Array.isArray(attachments) && attachments.length === originals.length ? attachments : [];
  return originals.map((_, index) => asText(texts[index] ?? 'Hookline withheld this attachment.'));
}

/** OpenCode joins the names of a server and its tool with an underscore, and one server's name may start another's. */
export function findMcpServer(tool: string, servers: string[]): { name: string } | undefined {
  const name = servers
    .toSorted((a, b) => b.length - a.length)
    .find((server) => tool.startsWith(`${server.replace(/[^\w-]/g, '_')}_`));
  return name === undefined ? undefined : { name };
}

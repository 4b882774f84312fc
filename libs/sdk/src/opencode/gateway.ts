const DEFAULT_URL = 'http://127.0.0.1:4665';
/** Longer than Hookline waits for an approval. */
const VERDICT_TIMEOUT_MS = 600_000;
const RECORD_TIMEOUT_MS = 10_000;

export type Fields = Record<string, unknown>;

export interface Answer {
  blocked?: string;
  toolInput?: Fields;
  toolOutput?: unknown;
  content?: string;
  attachments?: unknown;
  context?: string;
  /** The event types that blocking hooks listen to. */
  hooks?: { blocking: string[] };
  /** It is blocked for want of a verdict, so asking again may give another answer. */
  isUnjudged?: boolean;
}

/** What differs between the versions of OpenCode. */
interface Dialect {
  /** Sent with every event. */
  fields?: Fields;
  headers?: Record<string, string>;
  /** Added to an error that a variable may have caused. */
  advice?: string;
}

/** Hookline, as the plugin of one project folder speaks to it. */
export class Gateway {
  private readonly sessions = new Map<string, Promise<unknown>>();

  constructor(
    private readonly directory: string,
    private readonly dialect: Dialect = {},
  ) {}

  /** What cannot be judged is blocked. */
  async judge(name: string, subject: string, sessionID: string | undefined, fields: Fields): Promise<Answer> {
    if (sessionID !== undefined) {
      if (!this.sessions.has(sessionID)) this.sessions.set(sessionID, this.record('session.start', sessionID));
      await this.sessions.get(sessionID);
    }
    return this.post(name, sessionID, fields, VERDICT_TIMEOUT_MS).catch((error: Error) => ({
      blocked: `Hookline could not judge this ${subject}: ${error.message}${this.dialect.advice ?? ''}`,
      isUnjudged: true,
    }));
  }

  async end(sessionID: string): Promise<void> {
    if (this.sessions.delete(sessionID)) await this.record('session.end', sessionID);
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.sessions.keys()].map((sessionID) => this.end(sessionID)));
  }

  private record(name: string, sessionID: string): Promise<unknown> {
    return this.post(name, sessionID, {}, RECORD_TIMEOUT_MS).catch(() => {});
  }

  private async post(name: string, sessionID: string | undefined, fields: Fields, timeoutMs: number): Promise<Answer> {
    const key = process.env.HOOKLINE_API_KEY?.trim();
    if (!key) throw new Error('HOOKLINE_API_KEY is not set; set it to a key with the scope events');
    const url = (process.env.HOOKLINE_URL?.trim() || DEFAULT_URL).replace(/(?<!\/)\/+$/, '').replace(/\/v1$/, '');
    const event = { hook_event_name: name, session_id: sessionID, cwd: this.directory, ...this.dialect.fields };
    const request = {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...this.dialect.headers },
      body: JSON.stringify({ ...event, ...fields, user_id: process.env.HOOKLINE_USER_ID }),
      redirect: 'error' as const,
      signal: AbortSignal.timeout(timeoutMs),
      // Bun would otherwise give up after five minutes.
      timeout: false,
    };
    const response = await fetch(`${url}/v1/adapters/opencode`, request).catch((error: Error) => {
      throw new Error(`there is no answer from ${url} (${error.message}); start Hookline, or correct HOOKLINE_URL`);
    });
    const answer = (await response.json().catch(() => undefined)) as (Answer & { detail?: string }) | undefined;
    if (response.status === 200 && isAnswer(answer)) return answer;
    throw new Error(
      answer?.detail ?? `${url} answered ${response.status}, and not as Hookline does; check HOOKLINE_URL`,
    );
  }
}

/** Some other server's 200 must not pass for leave to go ahead. */
function isAnswer(value: unknown): value is Answer {
  const known = ['blocked', 'toolInput', 'toolOutput', 'content', 'attachments', 'context', 'hooks'];
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return Object.keys(value).every((key) => known.includes(key));
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What the model is shown in place of a tool's output. */
export function shownOutput({ blocked, toolOutput }: Answer, original: unknown): unknown {
  if (blocked !== undefined) return `Hookline withheld this output: ${blocked}`;
  // Not `??`: a hook may empty the output with null.
  return toolOutput === undefined ? original : toolOutput;
}

/** What the user is shown in place of a text of the model. */
export function shownAnswer({ blocked, content }: Answer, original: string): string {
  return blocked === undefined ? (content ?? original) : `Hookline withheld this message: ${blocked}`;
}

/** What the model is shown in place of the texts attached to a prompt. A list of another length withholds them all. */
export function shownAttachments({ blocked, attachments }: Answer, originals: string[]): string[] {
  if (blocked !== undefined) return originals.map(() => `Hookline withheld this attachment: ${blocked}`);
  if (attachments === undefined) return originals;
  const texts: unknown[] = Array.isArray(attachments) && attachments.length === originals.length ? attachments : [];
  return originals.map((_, index) => asText(texts[index] ?? 'Hookline withheld this attachment.'));
}

/** OpenCode joins the names of a server and its tool with an underscore, and one server's name may start another's. */
export function serverOf(tool: string, servers: string[]): { name: string } | undefined {
  const name = servers
    .toSorted((a, b) => b.length - a.length)
    .find((server) => tool.startsWith(`${server.replace(/[^\w-]/g, '_')}_`));
  return name === undefined ? undefined : { name };
}

export type Verdict = 'allow' | 'mute' | 'ask' | 'block';
export type ReplySource = 'command' | 'task' | 'plugin' | 'ai';

export interface ReplyMetadata {
  /** A PNG, in base64. */
  cardImage?: string;
  isCardImage?: boolean;
  [key: string]: unknown;
}

export interface Reply {
  text: string;
  source?: ReplySource;
  metadata?: ReplyMetadata;
}

/** What a hook receives. */
export interface HookEvent<Data = unknown> {
  id: string;
  type: string;
  timestamp: string;
  sessionKey: string | null;
  actor: { type: string; id: string; name: string };
  /** On the stages of a chat message: that message. */
  messageId?: string;
  metadata: Record<string, unknown>;
  data: Data;
  reply?: Reply;
  verdict?: Verdict;
  /** In a dry run, a test or a backtest: nothing will come of the event, so do not count it or act on it. */
  dryRun?: true;
}

/** What a blocking hook says. `{}` allows. */
export interface HookAnswer {
  verdict?: Verdict;
  block?: boolean;
  reason?: string;
  /** Replaces the event's data. */
  data?: unknown;
  /** Merged into the event's metadata. */
  metadata?: object;
  /** Replaces the reply; null clears it. */
  reply?: Reply | null;
  context?: string | string[];
  expiresInMs?: number;
}

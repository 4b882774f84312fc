import { Worker } from 'node:worker_threads';
import { ThreadQueue } from '#contracts';

/** What a tool cannot do in short steps: turning a page into text, and compiling or applying a costly schema. */
export type ToolJob = { html: string; url: string } | { schema: string; input?: string };

/** A tenant's access to the thread. */
export interface ThreadShare {
  /** Throws a ToolError if the thread fails. */
  runInThread(job: ToolJob): Promise<string | undefined>;
}

/** For one job, its wait included. */
export const THREAD_TIMEOUT_MS = 30_000;
const IDLE_MS = 30_000;

export class ToolThread extends ThreadQueue<ToolJob, string | undefined> {
  constructor() {
    super({ start: startThread, idleMs: IDLE_MS, failure: "the tools' thread failed" });
  }
}

function startThread(): Worker {
  return new Worker(new URL('./thread/main.js', import.meta.url), {
    env: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 96, maxYoungGenerationSizeMb: 8 },
  });
}

// Keeps one tenant's runs from taking a worker's event loop or its memory.
//
// Slots bound the number of runs, but a run may hold anything from a line to megabytes. So a run takes its turn on the
// event loop after each stored step, and counts the text that it keeps: its history, its stored steps when it resumes,
// and its tools' results. A tool's large response is counted apart, for as long as the call lasts.

import { Injectable } from '@nestjs/common';
import { type ProcessShare, THREAD_TIMEOUT_MS, ToolError, ToolThread } from '#agent';
import { ThreadFailure } from '#contracts';
import { Pacer } from '#hooks';
import { MemoryGate } from '../../infra/index.js';
import type { DueRun } from '../runs/run-record.js';

const MIB = 1024 * 1024;
/** For all runs together, in characters. Each is in memory about three times while the model is asked. */
const MAX_TEXT = 32 * MIB;
const UNCOUNTED_TEXT = 64 * 1024;
/** The most that one run counts for, so that a long one cannot keep all of its tenant's others waiting. */
const MAX_TEXT_PER_RUN = 4 * MIB;
const RESPONSE_BYTES = 16 * MIB;

export interface RunShare extends ProcessShare {
  /** Counts `estimate` while a value loads, and from then on its real size. */
  load<Value>(estimate: number, load: () => Promise<Value>, sizeOf: (value: Value) => number): Promise<Value>;
  close(): void;
}

@Injectable()
export class RunSharesService {
  private readonly texts = new MemoryGate(MAX_TEXT, UNCOUNTED_TEXT);
  private readonly responses = new MemoryGate(RESPONSE_BYTES);
  private readonly thread = new ToolThread();

  open({ tenantId, depth, judging }: DueRun, signal: AbortSignal): RunShare {
    // As with slots, a run must never wait for memory that is held by a run that waits for it.
    const account = this.texts.open(`${tenantId}:${depth}:${judging}`);
    const pacer = new Pacer(tenantId, true);
    const close = (): void => account.close();
    // Closing the account ends its waits.
    if (signal.aborted) close();
    else signal.addEventListener('abort', close);
    let held = 0;

    async function hold(bytes: number): Promise<void> {
      const counted = Math.min(bytes, MAX_TEXT_PER_RUN - held);
      held += counted;
      await account.hold(counted);
    }

    return {
      hold,
      close,
      pause: () => pacer.pause(),
      openResponse: () => this.responses.open(tenantId),
      runInThread: (job) =>
        this.thread.run(tenantId, job, THREAD_TIMEOUT_MS).catch((error: unknown) => {
          throw error instanceof ThreadFailure
            ? new ToolError('refused', `it is too intricate: ${error.message}`)
            : error;
        }),
      async load(estimate, load, sizeOf) {
        const before = held;
        await hold(estimate);
        signal.throwIfAborted();
        const value = await load();
        const excess = held - before - sizeOf(value);
        if (excess < 0) await hold(-excess);
        else account.release(excess);
        held -= Math.max(excess, 0);
        return value;
      },
    };
  }
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { Figure } from '../figures.js';
import { median, percentile } from '../measures.js';
import { reachesZero } from '../waiting.js';
import { HELD_TOKENS } from './model.js';
import { historyTemplate, turn } from './texts.js';
import type { ProxyTrial } from './trial.js';

const CALLERS = 64;
const FIRST_WARM_UP_SECONDS = 3;
const WARM_UP_SECONDS = 1;
const MEASURED_SECONDS = 2.5;
const OPEN_STREAMS = 1000;
const HISTORY_TURNS = 200;
/** A growing conversation is this many turns shorter at first, and as many longer at last. */
const GROWTH = 10;

/** One request of a caller. */
type Step = (caller: number) => Promise<unknown>;

interface Rate {
  perSecond: number;
  cpuMs: number;
}

/** Has each caller send again when it is answered. The time lasts until the last answer. */
async function closedLoop(callers: number, seconds: number, step: Step) {
  const startedAt = performance.now();
  let count = 0;
  const loops = Array.from({ length: callers }, async (_, caller) => {
    do {
      await step(caller);
      count++;
    } while (performance.now() - startedAt < seconds * 1000);
  });
  await Promise.all(loops);
  return { count, seconds: (performance.now() - startedAt) / 1000 };
}

/** The loads of one trial. */
export class Scenarios {
  /** In the order in which they run. Memory comes first, since a high-water mark keeps what came before it. */
  static readonly NAMES = ['open-streams', 'plain', 'streamed', 'first-token', 'growing', 'unseen'] as const;
  private isWarm = false;
  private singleTurn?: Rate;
  private histories = 0;

  constructor(
    private readonly trial: ProxyTrial,
    private readonly scale: number,
  ) {}

  async run(name: (typeof Scenarios.NAMES)[number]): Promise<Figure[]> {
    const { trial } = this;
    // The model alone has no memory or cost to speak of.
    const hasProxy = trial.processes.length > 0;
    switch (name) {
      case 'open-streams':
        return hasProxy ? trial.guarded('a new message', () => this.openStreams()) : [];
      case 'plain':
        return this.rateFigures(name, await this.plainRate());
      case 'streamed':
        return this.rateFigures(name, await trial.guarded('a new message', () => this.rate(name, () => this.stream())));
      case 'first-token':
        return trial.guarded('a new message', () => this.firstToken());
      case 'growing':
        return hasProxy ? this.history(name, this.growingConversations()) : [];
      case 'unseen':
        return hasProxy ? this.history(name, this.unseenHistories()) : [];
    }
  }

  private async ask(history?: string, last = this.trial.newTurn()): Promise<string> {
    return this.trial.checked('an answer', await this.trial.client.ask(history ? `${history},${last}` : last));
  }

  private async stream(onFirstToken?: () => void): Promise<string> {
    return this.trial.checked('a stream', await this.trial.client.stream(this.trial.newTurn(), onFirstToken));
  }

  private async warmUp(step: Step): Promise<void> {
    await closedLoop(CALLERS, (this.isWarm ? WARM_UP_SECONDS : FIRST_WARM_UP_SECONDS) * this.scale, step);
    this.isWarm = true;
  }

  private async measure(name: string, callers: number, step: Step): Promise<Rate> {
    await this.trial.profiler?.start();
    const cpuBefore = this.trial.cpu();
    const { count, seconds } = await closedLoop(callers, MEASURED_SECONDS * this.scale, step);
    const cpuMs = ((this.trial.cpu() - cpuBefore) * 1000) / count;
    await this.trial.profiler?.stop(name);
    return { perSecond: count / seconds, cpuMs };
  }

  private async rate(name: string, step: Step): Promise<Rate> {
    await this.warmUp(step);
    return this.measure(name, CALLERS, step);
  }

  private async plainRate(): Promise<Rate> {
    return (this.singleTurn ??= await this.trial.guarded('a new message', () => this.rate('plain', () => this.ask())));
  }

  private rateFigures(name: string, { perSecond, cpuMs }: Rate): Figure[] {
    const cpu = this.trial.processes.length > 0 ? [{ name: `${name}: CPU a request`, unit: 'ms', value: cpuMs }] : [];
    return [{ name: `${name}: requests`, unit: '/s', value: perSecond }, ...cpu];
  }

  private async firstToken(): Promise<Figure[]> {
    await this.warmUp(() => this.stream());
    const times: number[] = [];
    this.trial.model.pace = 'paced';
    await this.measure('first-token', 1, () => {
      const sentAt = performance.now();
      return this.stream(() => times.push(performance.now() - sentAt));
    });
    this.trial.model.pace = 'instant';
    return [
      { name: 'first-token: median', unit: 'ms', value: median(times) },
      { name: 'first-token: p90', unit: 'ms', value: percentile(times, 0.9) },
    ];
  }

  private async history(name: string, step: Step): Promise<Figure[]> {
    const single = await this.plainRate();
    const long = await this.trial.guarded('the history', () => this.rate(name, step));
    const cost = { name: `${name}: cost against one turn`, unit: '×', value: single.perSecond / long.perSecond };
    return [...this.rateFigures(name, long), cost];
  }

  /** Each caller adds its question and the answer that it got. In the end it goes back, as one who edits a message. */
  private growingConversations(): Step {
    const template = historyTemplate(HISTORY_TURNS - GROWTH);
    const conversations = Array.from({ length: CALLERS }, () => [template(++this.histories)]);
    return async (caller) => {
      const turns = conversations[caller]!;
      if (turns.length > 2 * GROWTH + 1) turns.length = 1;
      const last = this.trial.newTurn();
      turns.push(last, turn('assistant', await this.ask(turns.join(','), last)));
    };
  }

  private unseenHistories(): Step {
    const template = historyTemplate(HISTORY_TURNS);
    return () => this.ask(template(++this.histories));
  }

  private async openStreams(): Promise<Figure[]> {
    const { trial, scale } = this;
    const streams: Promise<unknown>[] = [];
    const wanted = Math.ceil(OPEN_STREAMS * scale);
    let opened = 0;
    const open = () =>
      new Promise<void>((onFirstToken, reject) => {
        const stream = this.stream(onFirstToken);
        stream.catch(reject);
        streams.push(stream);
      });
    await trial.profiler?.start();
    trial.model.pace = 'hold';
    const openers = Array.from({ length: CALLERS }, async () => {
      for (; streams.length < wanted; opened++) await open();
    });
    // A proxy that holds whole answers would keep these streams alive for ever.
    const stalled = reachesZero(() => wanted - opened).then((isOpen) => {
      if (!isOpen) throw new Error('The streams got no first token while the model held them open');
    });
    await Promise.all([...openers, stalled]);
    trial.model.pace = 'instant';
    for (let left = HELD_TOKENS; left > 0; left--) {
      await sleep(250);
      trial.model.release();
    }
    await Promise.all(streams);
    await trial.profiler?.stop('open-streams');
    return [{ name: 'open-streams: peak memory', unit: 'MB', value: trial.peakMemory() }];
  }
}

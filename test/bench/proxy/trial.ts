import { query, type TestPostgres } from '../../support/postgres.js';
import { cpuSeconds, peakMemory, sumOverTree } from '../cpu.js';
import { Stage } from '../stage.js';
import { type BaseUrl, ChatClient } from './client.js';
import { StandInModel } from './model.js';
import type { Profiler } from './profiler.js';
import { historyTemplate, question, SECRET, SECRET_EVERY, turn } from './texts.js';

export const PLACES = ['a new message', 'the history', 'an answer', 'a stream'] as const;
export type Place = (typeof PLACES)[number];

export interface Contestant {
  /** Where its guardrail replaces the secret. The trial fails if that is more or less than this. */
  redacts: Place[];
  start(trial: ProxyTrial): Promise<BaseUrl>;
  /** Throws unless it has stored what it should. */
  audit?(trial: ProxyTrial): Promise<void>;
}

/** One contestant in one round, started anew in front of a new model. */
export class ProxyTrial extends Stage {
  readonly model = new StandInModel();
  /** The process ids of what it needs beside itself. Their CPU counts as its own. */
  readonly servers: number[] = [];
  client!: ChatClient;
  profiler?: Profiler;
  private questions = 0;

  constructor(
    private readonly contestant: Contestant,
    readonly postgres: TestPostgres,
  ) {
    super();
  }

  async start(): Promise<void> {
    await this.open(this.postgres.url);
    // Otherwise a contestant might pay for writing out the pages of the one before.
    await query(this.postgres.url, 'CHECKPOINT');
    this.own(await this.model.start());
    this.client = this.own(new ChatClient(await this.contestant.start(this)));
    await this.proveGuardrail();
  }

  /** A user's turn that no request has had. */
  newTurn(): string {
    return turn('user', question(++this.questions));
  }

  /** Gives the answer back, unless it holds what the contestant should have replaced. */
  checked(place: 'an answer' | 'a stream', answer: string): string {
    if (answer.includes(SECRET) && this.contestant.redacts.includes(place))
      throw new Error(`The secret was in ${place}`);
    return answer;
  }

  /** Runs requests that have the secret in that place, and fails if it reached the model against the promise. */
  async guarded<Result>(place: 'a new message' | 'the history', work: () => Promise<Result>): Promise<Result> {
    this.model.leaks = 0;
    const result = await work();
    if (this.model.leaks > 0 && this.contestant.redacts.includes(place)) {
      throw new Error(`The secret in ${place} reached the model ${this.model.leaks} times`);
    }
    return result;
  }

  /** The seconds used so far. */
  cpu(): number {
    const pids = [...this.processes.map(({ pid }) => pid), ...this.servers];
    return pids.reduce((sum, pid) => sum + sumOverTree(pid, cpuSeconds), 0);
  }

  peakMemory(): number {
    return this.processes.reduce((sum, { pid }) => sum + sumOverTree(pid, peakMemory), 0);
  }

  async audit(): Promise<void> {
    const [{ calls }, { answered }] = [this.model, this.client];
    if (calls !== answered) throw new Error(`The model was called ${calls} times for ${answered} answers`);
    await this.contestant.audit?.(this);
  }

  override stop(): Promise<void> {
    this.profiler?.detach();
    return super.stop();
  }

  /** That the secret does get past the model and the relay shows that these probes can see it. */
  private async proveGuardrail(): Promise<void> {
    const { client, model } = this;
    const reachesModel = async (turns: string) => {
      model.leaks = 0;
      await client.ask(turns);
      return model.leaks > 0;
    };
    const reachesClient = async (ask: () => Promise<string>) =>
      (await Promise.all(Array.from({ length: SECRET_EVERY }, ask))).some((answer) => answer.includes(SECRET));
    const passes: Record<Place, boolean> = {
      'a new message': await reachesModel(turn('user', question(0))),
      'the history': await reachesModel(`${historyTemplate(2)(0)},${turn('user', 'Thank you.')}`),
      'an answer': await reachesClient(() => client.ask(this.newTurn())),
      'a stream': await reachesClient(() => client.stream(this.newTurn())),
    };
    for (const place of PLACES) {
      if (passes[place] !== this.contestant.redacts.includes(place)) continue;
      throw new Error(
        passes[place] ? `The guardrail missed the secret in ${place}` : `${place} was redacted after all`,
      );
    }
  }
}

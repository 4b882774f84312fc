import { Json, messageOf, printable } from '#contracts';
import { followRun, HooklineError, Reconnector } from '#sdk/http';
import { Api, refusedWith } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { aborted, stopSignal } from '../stop-signal.js';
import { Questions } from './questions.js';
import { Screen } from './screen.js';
import { type RunOptions, startRun } from './start-run.js';
import { type RunEvent, View } from './view.js';

/** Starts a run and follows it to its end. Throws a Failure unless it succeeds. */
export async function runTask(task: string, options: RunOptions): Promise<void> {
  const api = new Api(options);
  const { stdout, stderr, env } = process;
  const screen = new Screen(stdout, stderr, stderr.isTTY && !env.NO_COLOR && env.TERM !== 'dumb');
  const stop = stopSignal();
  void aborted(stop.forced).then(() => process.exit(EXIT.interrupted));
  try {
    // An interruption waits for this, since only the answer says which run to cancel.
    const id = await startRun(api, task, options);
    await watch(api, id, screen, stop.requested, options.json === true);
  } catch (error) {
    // It may quote a hook or a model's provider.
    throw error instanceof Failure ? new Failure(printable(error.message), error.exitCode) : error;
  } finally {
    screen.endLine();
  }
}

async function watch(api: Api, id: string, screen: Screen, interrupted: AbortSignal, asJson: boolean): Promise<void> {
  const view = new View(screen);
  const questions = new Questions(api, id, screen, asJson);
  const hopeless = new AbortController();
  void aborted(interrupted)
    .then(() => api.call('POST', `/v1/runs/${id}/cancel`))
    .catch((error: unknown) => {
      // It has ended by itself, and the stream says how.
      if (refusedWith(error, 409)) return;
      hopeless.abort(new Failure(`${id} could not be cancelled and goes on: ${messageOf(error)}`, EXIT.unavailable));
    });
  try {
    for await (const json of streamEvents(api, id, screen, hopeless.signal)) {
      const event = json.value as RunEvent;
      questions.withdraw();
      if (asJson) screen.answer(`${json.text}\n`);
      else view.show(json);
      if (event.type === 'status' && event.status === 'waiting') questions.open(event.approvalId);
      if (event.type !== 'done') continue;
      if (event.status === 'failed') throw new Failure(`the run failed: ${event.error}`);
      if (event.status === 'cancelled')
        throw new Failure('the run was cancelled', interrupted.aborted ? EXIT.interrupted : EXIT.refused);
    }
  } finally {
    questions.close();
  }
}

async function* streamEvents(api: Api, id: string, screen: Screen, signal: AbortSignal): AsyncGenerator<Json> {
  const isRetryable = (error: unknown): boolean =>
    error instanceof HooklineError && api.toFailure(error).exitCode === EXIT.unavailable;
  const reconnector = new Reconnector({
    backoff: { firstMs: 1000, maxMs: 1000 },
    giveUpMs: 60_000,
    isRetryable,
    onRetry: (isFirst) => isFirst && screen.note('[connection lost; trying again]'),
  });
  // Any connection ends an outage, since a run may be silent for hours behind a proxy that cuts idle streams.
  const events = followRun(api.transport, id, { reconnector, signal, onConnect: () => reconnector.reset() });
  try {
    for await (const { data } of events) yield Json.parseSyntax(data);
  } catch (error) {
    if (!isRetryable(error)) throw error instanceof HooklineError ? api.toFailure(error) : error;
    const advice = `the run goes on, and GET /v1/runs/${id} has its result`;
    throw new Failure(`no answer from ${api.url} for a minute; ${advice}`, EXIT.unavailable);
  }
}

import { asObject } from '#contracts';
import { EXIT, networkErrorReason } from '#contracts/command';
import { DATABASE_FAULTS } from '#platform';
import { httpFetch } from '../api/http-fetch.js';
import { CHECK_TIMEOUT_MS, type Finding, type FindingsByCheck, ok, problem, skipped, warning } from './finding.js';

const MAX_SKEW_SECONDS = 30;
/** Standard Webhooks libraries refuse a signature that is further off. */
const SIGNATURE_TOLERANCE_SECONDS = 300;
const QUEUE_ADVICE = 'Its log gives the cause, at "the queue is away". Meanwhile work is done, but starts later.';

export async function checkServer(url: string): Promise<FindingsByCheck> {
  try {
    const signal = AbortSignal.timeout(CHECK_TIMEOUT_MS);
    const response = await httpFetch(`${url}/readyz`, { signal });
    const body = asObject(
      await response
        .text()
        .then(JSON.parse)
        .catch(() => null),
    );
    if (body.status === 'ok')
      return {
        server: [ok(`${url} is ready, and reaches its database`)],
        queue: body.queue === 'down' ? [problem(`${url} cannot use its queue`, QUEUE_ADVICE)] : [],
        clock: [checkClock(response.headers.get('date'), Date.now())],
      };
    if (body.code === 'unavailable') {
      const { description, advice } =
        Object.values(DATABASE_FAULTS).find((fault) => String(body.detail).startsWith(fault.description)) ??
        DATABASE_FAULTS.not_answering;
      return unavailable(`${url} runs, but is not ready: ${description}`, advice);
    }
    const advice = 'Correct HOOKLINE_URL, or the proxy before Hookline.';
    return unavailable(`${url} answered ${response.status}, not as Hookline does`, advice);
  } catch (error) {
    const advice = 'Run hookline start, or set HOOKLINE_URL to where it runs.';
    return unavailable(`no answer from ${url} (${networkErrorReason(error)})`, advice);
  }
}

function unavailable(detail: string, advice: string): FindingsByCheck {
  return { server: [problem(detail, advice, EXIT.unavailable)] };
}

function checkClock(serverDate: string | null, nowMs: number): Finding {
  const seconds = Math.round(Math.abs(Date.parse(serverDate ?? '') - nowMs) / 1000);
  if (Number.isNaN(seconds)) return skipped('the server did not give its time');
  if (seconds <= MAX_SKEW_SECONDS) return ok("it agrees with the server's");
  const advice = 'Turn on time synchronisation on both. Receivers refuse signatures that are 5 minutes off.';
  return (seconds > SIGNATURE_TOLERANCE_SECONDS ? problem : warning)(`it is ${seconds} s off the server's`, advice);
}

import { LRUCache } from 'lru-cache';
import type { ModelError } from './model-error.js';
import type { RequestFeature } from './provider.js';
import type { ModelRequest } from './request.js';

const MAX_SCOPES = 100;
/** Groq and others blame the request when their model wrote a bad call. */
const MODEL_SLIP = /tool.use.failed|failed.generation|tool call validation|json.validate.failed/i;

type SupportState = 'works' | 'doubted' | 'refused';

/** The features that a server rejects. Later calls rely on it, so one odd input or outage must not decide it. */
export class RejectedFeatures {
  /** By the feature's scope. */
  private readonly states = new Map<RequestFeature, LRUCache<string, SupportState>>();

  has(feature: RequestFeature, request: ModelRequest): boolean {
    return this.states.get(feature)?.get(scopeOf(feature, request)) === 'refused';
  }

  /** Call after a request succeeded with the features in `used`, and without those in `dropped`. */
  learn(
    request: ModelRequest,
    used: ReadonlySet<RequestFeature>,
    dropped: ReadonlyMap<RequestFeature, { isCertain: boolean }>,
  ): void {
    for (const feature of [...used, ...dropped.keys()]) {
      if (feature.once) continue;
      let states = this.states.get(feature);
      if (!states) this.states.set(feature, (states = new LRUCache({ max: MAX_SCOPES })));
      const scope = scopeOf(feature, request);
      states.set(scope, nextState(states.get(scope), dropped.get(feature)));
    }
  }
}

/** Whether one failure is enough to conclude that the server rejects the feature. */
export function isCertainRejection(
  { rejection, dispensable }: RequestFeature,
  { kind }: ModelError,
  rawError: string,
): boolean {
  if (dispensable || kind === 'not_found') return true;
  return kind !== 'server' && rejection !== undefined && !MODEL_SLIP.test(rawError);
}

/** An uncertain rejection is believed the second time, unless the feature has been seen to work. */
function nextState(state: SupportState | undefined, rejection?: { isCertain: boolean }): SupportState {
  if (state === 'refused' || rejection?.isCertain) return 'refused';
  if (!rejection || state === 'works') return 'works';
  return state === 'doubted' ? 'refused' : 'doubted';
}

function scopeOf({ scope }: RequestFeature, request: ModelRequest): string {
  return scope?.(request) ?? '';
}

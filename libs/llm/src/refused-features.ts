import { LRUCache } from 'lru-cache';
import type { ModelError } from './model-error.js';
import type { Feature } from './provider.js';
import type { ModelRequest } from './request.js';

const MAX_SCOPES = 100;
/** Groq and others blame the request when their model wrote a bad call. */
const MODEL_SLIP = /tool.use.failed|failed.generation|tool call validation|json.validate.failed/i;

type Standing = 'works' | 'doubted' | 'refused';

/** The features that a server rejects. Later calls rely on it, so one odd input or outage must not decide it. */
export class RefusedFeatures {
  /** By the feature's scope. */
  private readonly standings = new Map<Feature, LRUCache<string, Standing>>();

  has(feature: Feature, request: ModelRequest): boolean {
    return this.standings.get(feature)?.get(scopeOf(feature, request)) === 'refused';
  }

  /** Call after a request succeeded with the features in `used`, and without those in `givenUp`. */
  learn(request: ModelRequest, used: ReadonlySet<Feature>, givenUp: ReadonlyMap<Feature, { isPlain: boolean }>): void {
    for (const feature of [...used, ...givenUp.keys()]) {
      if (feature.once) continue;
      let standings = this.standings.get(feature);
      if (!standings) this.standings.set(feature, (standings = new LRUCache({ max: MAX_SCOPES })));
      const scope = scopeOf(feature, request);
      standings.set(scope, nextStanding(standings.get(scope), givenUp.get(feature)));
    }
  }
}

/** Whether one failure is enough to conclude that the server rejects the feature. */
export function isPlainRefusal({ refusal, dispensable }: Feature, { kind }: ModelError, words: string): boolean {
  if (dispensable || kind === 'not_found') return true;
  return kind !== 'server' && refusal !== undefined && !MODEL_SLIP.test(words);
}

/** An uncertain rejection is believed the second time, unless the feature has been seen to work. */
function nextStanding(standing: Standing | undefined, refusal?: { isPlain: boolean }): Standing {
  if (standing === 'refused' || refusal?.isPlain) return 'refused';
  if (!refusal || standing === 'works') return 'works';
  return standing === 'doubted' ? 'refused' : 'doubted';
}

function scopeOf({ scope }: Feature, request: ModelRequest): string {
  return scope?.(request) ?? '';
}

import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { type Follower, followRun } from './run-stream.js';
import { EMPTY_TRANSCRIPT, type Transcript, withEvent } from './transcript.js';

export interface Followed {
  transcript: Transcript;
  /** `lost`: it is being tried again. */
  link: 'opening' | 'open' | 'lost';
  error?: Error;
}

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** Follows one run for the life of the component, so key that by the run's id. */
export function useTranscript(runId: string): Followed {
  const [followed, setFollowed] = useState<Followed>({ transcript: EMPTY_TRANSCRIPT, link: 'opening' });
  const follower = useRef<Follower>({
    after: 0,
    onEvents: (events) => setFollowed((old) => ({ ...old, transcript: events.reduce(withEvent, old.transcript) })),
    onLink: (linked) => setFollowed((old) => ({ ...old, link: linked ? 'open' : 'lost' })),
  });
  // A browser opens six connections to a host for all its tabs, so a tab that is out of sight gives its own back.
  const hidden = useSyncExternalStore(onVisibility, () => document.hidden);
  const resting = hidden || followed.transcript.ended !== undefined || followed.error !== undefined;
  useEffect(() => {
    if (resting) return;
    const leaving = new AbortController();
    followRun(runId, follower.current, leaving.signal).catch((error: Error) =>
      setFollowed((old) => ({ ...old, error })),
    );
    return (): void => leaving.abort();
  }, [runId, resting]);
  return followed;
}

import { useEffect, useRef, useState } from 'react';
import { usePageVisible } from '../ui/index.js';
import { type Follower, followRun } from './run-stream.js';
import { EMPTY_TRANSCRIPT, type Transcript, applyRunEvent } from './transcript.js';

export interface TranscriptState {
  transcript: Transcript;
  /** While `lost`, the stream is reconnecting. */
  connection: 'opening' | 'open' | 'lost';
  error?: Error;
}

/** Streams one run for the life of the component, so use the run's id as the component's key. */
export function useTranscript(runId: string): TranscriptState {
  const [state, setState] = useState<TranscriptState>({ transcript: EMPTY_TRANSCRIPT, connection: 'opening' });
  const follower = useRef<Follower>({
    after: 0,
    onEvents: (events) => setState((old) => ({ ...old, transcript: events.reduce(applyRunEvent, old.transcript) })),
    onLink: (connected) => setState((old) => ({ ...old, connection: connected ? 'open' : 'lost' })),
  });
  const isVisible = usePageVisible();
  const isIdle = !isVisible || state.transcript.ended !== undefined || state.error !== undefined;
  useEffect(() => {
    if (isIdle) return;
    const controller = new AbortController();
    followRun(runId, follower.current, controller.signal).catch((error: Error) =>
      setState((old) => ({ ...old, error })),
    );
    return (): void => controller.abort();
  }, [runId, isIdle]);
  return state;
}

import { useSyncExternalStore } from 'react';

export function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** A browser allows six connections to a host across all its tabs, so a hidden tab should close its long requests. */
export function usePageVisible(): boolean {
  return useSyncExternalStore(onVisibilityChange, () => !document.hidden);
}

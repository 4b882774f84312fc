import { Problem } from '#contracts';

/** The versions that a request's `If-Match` names. Unset: it applies to any. */
export interface Precondition {
  ifMatch?: string[];
}

/** A resource's version is the time of its last change. Check it inside the change, where no other can come between. */
export function checkVersion({ ifMatch }: Precondition, noun: string, { updatedAt }: { updatedAt: Date | null }): void {
  const version = updatedAt?.toISOString();
  if (!ifMatch || (version && ifMatch.includes(version))) return;
  throw new Problem(
    'precondition_failed',
    `the ${noun} has changed since the version in If-Match, so nothing was saved; read it again, and repeat the change if it still applies`,
  );
}

export function revised(): { revision: { increment: 1 }; updatedAt: Date } {
  return { revision: { increment: 1 }, updatedAt: new Date() };
}

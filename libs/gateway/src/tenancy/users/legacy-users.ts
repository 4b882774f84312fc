// Release 0.1.0 stored no user keys, so the user of its runs and messages is read from what they do hold.
import type { MessageProgress } from '#chat';
import { Json } from '#contracts';

/** A user. `shownId` is the id after hooks may have rewritten it, so only `key` identifies the user. */
export interface ShownUser {
  key: string;
  shownId: string;
}

/** The part of a run's stored task that says whose it is. */
export interface RunIdentity {
  /** JSON text. */
  metadata: string;
  /** Unset on runs of release 0.1.0. */
  user?: ShownUser | null;
}

/** Release 0.1.0 set this on a run or message whose `userId` hooks had changed. */
interface LegacyFlag {
  userRewritten?: boolean;
}

/** The metadata that names the user of a run from release 0.1.0. */
export function legacyRunMetadata(task: RunIdentity & LegacyFlag): Json {
  return task.userRewritten ? Json.EMPTY_OBJECT : Json.trusted(task.metadata);
}

/** The same for a message, which keeps its sender's original id until hooks have decided on its command. */
export function legacyMessageMetadata(progress: MessageProgress & LegacyFlag): Json {
  if (progress.asSent) return Json.trusted(progress.asSent.metadata);
  return progress.userRewritten ? Json.EMPTY_OBJECT : Json.trusted(progress.metadata);
}

// Release 0.1.0 stored no user keys, so the user of its runs and messages is read from what they do hold.
import type { MessageProgress } from '#chat';
import { Json } from '#contracts';
import type { ShownUser } from './shown-user.js';

/** The part of a run's stored task that says whose it is. */
export interface RunIdentity {
  /** JSON text. */
  metadata: string;
  /** Unset on runs of release 0.1.0. */
  user?: ShownUser | null;
}

/** That release marked a run or message whose `userId` hooks had changed. */
interface Marked {
  userRewritten?: boolean;
}

/** The metadata that names the user of one of that release's runs. */
export function senderOfRun(task: RunIdentity & Marked): Json {
  return task.userRewritten ? Json.EMPTY_OBJECT : Json.trusted(task.metadata);
}

/** The same for a message, which keeps its sender's own id until its command has been judged. */
export function senderOfMessage(progress: MessageProgress & Marked): Json {
  if (progress.asSent) return Json.trusted(progress.asSent.metadata);
  return progress.userRewritten ? Json.EMPTY_OBJECT : Json.trusted(progress.metadata);
}

// Release 0.1.0 stored no user keys, so the user of its runs and messages is read from what they do hold.
import type { MessageProgress } from '#chat';
import { Json } from '#contracts';
import type { StoredTask } from '../../agents/runs/run-record.js';

/** That release marked a run or message whose `userId` hooks had changed. */
interface Marked {
  userRewritten?: boolean;
}

/** The metadata that names the user of one of that release's runs. */
export function senderOfRun(task: StoredTask & Marked): Json {
  return task.userRewritten ? Json.EMPTY_OBJECT : Json.trusted(task.metadata);
}

/** The same for a message, which keeps its sender's own id until its command has been judged. */
export function senderOfMessage(progress: MessageProgress & Marked): Json {
  if (progress.asSent) return Json.trusted(progress.asSent.metadata);
  return progress.userRewritten ? Json.EMPTY_OBJECT : Json.trusted(progress.metadata);
}

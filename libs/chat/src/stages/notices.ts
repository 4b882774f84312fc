import { Json } from '#contracts';
import { isGroupMessage } from '../metadata.js';
import type { StageHost } from './host.js';
import type { MessageProgress } from './progress.js';
import { bestEffort } from './refusals.js';

export async function sendApprovalPrompt(
  host: StageHost,
  progress: MessageProgress,
  approvalId: string,
): Promise<void> {
  if (progress.origin.type !== 'channel' || progress.verdict === 'mute') return;
  const how = progress.origin.verified
    ? `An admin of this bot can answer "/approve ${approvalId}" or "/deny ${approvalId}".`
    : `An admin of this bot can decide ${approvalId} in Hookline.`;
  const text = `This needs approval before I go on. ${how} ${howToStop(Json.trusted(progress.metadata))}`;
  await bestEffort(host.send(`approval:${approvalId}`, { text, source: 'plugin' }, progress));
}

/**
 * The text for a message queued behind one that needs approval. Like the other status replies it bypasses the hooks, so
 * it includes neither the hook's reason nor any text of the request.
 */
export function heldUpNotice(approvalId: string, toolName: string | undefined, metadata: Json): string {
  const subject = toolName ? `to use the tool "${toolName}"` : 'of an earlier message';
  return `I am still waiting for approval ${subject} (${approvalId}), and will read new messages after that. ${howToStop(metadata)}`;
}

function howToStop(metadata: Json): string {
  return isGroupMessage(metadata) ? 'An admin of this group can send /stop to cancel it.' : 'Send /stop to cancel it.';
}

/** Tells the waiting sender that the agent failed, but not why: that may name the model account or a hook's reason. */
export async function sendFailureReply(host: StageHost, progress: MessageProgress): Promise<void> {
  const { origin, failure, runId, prepared } = progress;
  if (origin.type !== 'channel' || failure?.status !== 'failed' || !runId || prepared) return;
  await bestEffort(host.send('failure', { text: 'Sorry, I could not answer that.', source: 'plugin' }, progress));
}

import type { StageHost } from './host.js';
import type { MessageProgress } from './progress.js';
import { ifPossible } from './refusals.js';

export async function tellOfApproval(host: StageHost, progress: MessageProgress, approvalId: string): Promise<void> {
  if (progress.origin.type !== 'channel' || progress.verdict === 'mute') return;
  const how = progress.origin.verified
    ? `An admin of this bot can answer "/approve ${approvalId}" or "/deny ${approvalId}".`
    : `An admin of this bot can decide ${approvalId} in Hookline.`;
  const text = `This needs approval before I go on. ${how}`;
  await ifPossible(host.send(`approval:${approvalId}`, { text, source: 'plugin' }, progress));
}

/** Whoever asked an agent is waiting. The cause is not told, since it may name the model's account or a hook's reason. */
export async function tellOfFailure(host: StageHost, progress: MessageProgress): Promise<void> {
  const { origin, failure, runId, prepared } = progress;
  if (origin.type !== 'channel' || failure?.status !== 'failed' || !runId || prepared) return;
  await ifPossible(host.send('failure', { text: 'Sorry, I could not answer that.', source: 'plugin' }, progress));
}

import { type MessageProgress, readReply, replyOf } from '#chat';
import { Json, timeOfId } from '#contracts';
import type { Rows } from '#platform';
import type { RecordMask } from '../../tenancy/index.js';
import type { MessageDto, MessageStatus, MessageSummaryDto } from './messages.dto.js';

export type MessageHead = Omit<Rows.Message, 'progress'>;

export function messageSummary({
  id,
  status,
  sessionKey,
  runId,
  approvalId,
  finishedAt,
}: MessageHead): MessageSummaryDto {
  return {
    id,
    status: status as MessageStatus,
    sessionKey,
    runId,
    approvalId,
    createdAt: timeOfId(id).toISOString(),
    finishedAt: finishedAt?.toISOString() ?? null,
  };
}

/** Nothing is shown that a hook has yet to see. */
export function messageDto(row: MessageHead, progress: MessageProgress): MessageDto {
  const isSeen = progress.step !== 'receive';
  const verdict = row.approvalId ? 'ask' : progress.verdict;
  return {
    ...messageSummary(row),
    verdict: isSeen ? verdict : null,
    reason: progress.reason,
    reply: progress.prepared ? replyOf(progress) : null,
    context: progress.context,
    metadata: isSeen ? Json.trusted(progress.metadata) : Json.EMPTY_OBJECT,
    error: progress.failure?.error ?? null,
  };
}

export async function maskedMessage(message: MessageDto, mask: RecordMask): Promise<MessageDto> {
  const metadata = await mask.json(message.metadata);
  return {
    ...message,
    reason: await mask.text(message.reason),
    reply: message.reply && readReply(await mask.reply(Json.of(message.reply))),
    context: await Promise.all(message.context.map((text) => mask.text(text))),
    metadata: metadata.kind === 'object' ? metadata : Json.EMPTY_OBJECT,
    error: await mask.text(message.error),
  };
}

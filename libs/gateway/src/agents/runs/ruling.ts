import type { Ruling } from '#agent';
import { Json } from '#contracts';
import type { IngestResult } from '../../events/index.js';

/** What a run or a chat message keeps of the result of an event that it raised with this data. */
export function decisionFrom({ verdict, reason, data, reply, context, approvalId }: IngestResult, sent: Json): Ruling {
  const replyText = (reply?.get('text')?.value as string | undefined) ?? null;
  return { verdict, reason, data: (data ?? sent).text, replyText, context, approvalId };
}

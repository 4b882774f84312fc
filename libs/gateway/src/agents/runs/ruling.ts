import type { Ruling } from '#agent';
import { Json, type Verdict } from '#contracts';

export interface Answered {
  eventId: string;
  ruling: Ruling;
  metadata: Json;
}

/** Reads the answer to an event that a run raised with this data. */
export function answerOf(text: string, sent: Json): Answered {
  const answer = Json.trusted(text);
  const verdict = answer.get('verdict')?.value as Verdict;
  return {
    eventId: answer.get('id')?.value as string,
    metadata: answer.get('metadata') ?? Json.EMPTY_OBJECT,
    ruling: {
      verdict,
      reason: answer.get('reason')?.value as string | null,
      data: (answer.get('data') ?? sent).text,
      replyText: (answer.get('reply')?.get('text')?.value as string | undefined) ?? null,
      context: answer.get('context')?.value as string[],
      approvalId: answer.get('approvalId')?.value as string | undefined,
    },
  };
}

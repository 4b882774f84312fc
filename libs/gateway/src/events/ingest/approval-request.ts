import { type HookEvent, Json } from '#contracts';
import type { EventRecord } from '#hooks';
import { storableText, type Vault } from '#platform';
import { type NewApproval, noticeEvent } from '../../delivery/index.js';

const DEFAULT_EXPIRY_MS = 24 * 60 * 60 * 1000;
/** A larger event is left out of the notice; the approval's own route has it. */
const MAX_QUOTED_LENGTH = 64 * 1024;

export function newApproval(
  id: string,
  ownerId: string,
  question: string | null,
  expiresInMs = DEFAULT_EXPIRY_MS,
): NewApproval {
  const expiresAt = new Date(Date.now() + expiresInMs).toISOString();
  return { id, ownerId, question: question === null ? null : storableText(question, 2000), expiresAt };
}

/** For the approver, who must see what they approve though the record does not hold it. */
export function sealedOriginal(approvalId: string, { event, reason }: EventRecord, vault: Vault): string {
  const { data, metadata, reply } = event;
  return vault.encryptText(Json.of({ data, metadata, reply, reason }).text, approvalId).toString('base64');
}

/** It is in the event's session, so that erasing the session also removes what it quotes. */
export function approvalNotice({ id, question, expiresAt }: NewApproval, event: HookEvent): HookEvent {
  const quote = (part: Json): Json => (part.text.length <= MAX_QUOTED_LENGTH ? part : Json.NULL);
  return noticeEvent({
    type: 'hookline.approval.requested',
    actor: event.actor,
    sessionKey: event.sessionKey,
    about: event,
    data: {
      approvalId: id,
      question,
      expiresAt,
      eventId: event.id,
      eventType: event.type,
      eventData: quote(event.data),
      eventMetadata: quote(event.metadata),
    },
  });
}

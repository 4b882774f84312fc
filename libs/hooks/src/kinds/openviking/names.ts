import { hash } from 'node:crypto';
import { type Json, userIdOf } from '#contracts';
import { DEFAULT_REPLACEMENT } from '../rule/rule.config.js';

const MAX_PEER_LENGTH = 128;
const PLAIN_PEER = /^[\w.-]*@?[\w.-]*$/;
/** Ours for encoded ids, OpenViking's for the key's owner, and the names of folders. */
const RESERVED_PEER = /^(?:ext-|__self$|\.\.?$)/;

/** The readable part is for people; the hash alone keeps sessions and tenants apart. */
export function sessionIdOf(tenantId: string, sessionKey: string): string {
  const readable = sessionKey.replace(/[^a-z\d]+/gi, '-').slice(0, 40);
  const digest = hash('sha256', JSON.stringify([tenantId, sessionKey])).slice(0, 32);
  return `hookline-${readable}-${digest}`.replace(/-+/g, '-');
}

/** The OpenViking peer that stands for `metadata.userId`, if there is one. */
export function speakerOf(metadata: Json, prefix = ''): string | undefined {
  const userId = userIdOf(metadata);
  // Redacted ids all look alike, and would give many people one memory.
  return userId === null || userId.includes(DEFAULT_REPLACEMENT) ? undefined : peerIdOf(prefix + userId);
}

/** A peer id is a folder's name. Others are written as OpenViking's own bot writes them, if that is short enough. */
export function peerIdOf(name: string): string {
  if (name.length <= MAX_PEER_LENGTH && PLAIN_PEER.test(name) && !RESERVED_PEER.test(name)) return name;
  const encoded = `ext-${Buffer.from(name).toString('base64url')}`;
  if (encoded.length <= MAX_PEER_LENGTH && name.isWellFormed()) return encoded;
  return `ext-sha256.${hash('sha256', JSON.stringify(name))}`;
}

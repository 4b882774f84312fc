import { randomKey } from '../../chat/index.js';
import { tenantInAddress } from '../../shell/address.js';
import { store, stored } from '../../shell/storage.js';

/** What the address says of a chat. */
export interface ChatAddress {
  session: string;
  user?: string;
  device?: string;
}

const PREFIX = 'dashboard:';
const REMEMBERED = 200;

export const newSessionKey = (): string => PREFIX + randomKey(6);

export const isDashboardChat = (sessionKey: string): boolean => sessionKey.startsWith(PREFIX);

const place = (): string => `chats:${tenantInAddress()}`;

/** The server may have a chat's user id only as the hooks masked it, so the browser keeps what was typed. */
function recentChats(): ChatAddress[] {
  return JSON.parse(stored('localStorage', place()) ?? '[]') as ChatAddress[];
}

export function rememberChat(chat: ChatAddress): void {
  const others = recentChats().filter(({ session }) => session !== chat.session);
  store('localStorage', place(), JSON.stringify([chat, ...others].slice(0, REMEMBERED)));
}

export function queryOf(chat: ChatAddress): string {
  return `?${new URLSearchParams(Object.entries(chat).filter(([, value]) => value))}`;
}

/** Opens an earlier chat with the user id and the device that it had. */
export function chatPath(agent: string, session: string): string {
  const chat = recentChats().find((each) => each.session === session) ?? { session };
  return `/agents/${encodeURIComponent(agent)}${queryOf(chat)}`;
}

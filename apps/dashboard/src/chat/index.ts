// Needs a QueryClientProvider and the styles, but no router and no shell.
export { Chat, type Turn } from './chat.js';
export { UserMessage } from './user-message.js';
export { Reply, type RunPermissions } from './reply.js';
export { useSessionState } from './use-session-state.js';
export { randomKey } from './random-key.js';

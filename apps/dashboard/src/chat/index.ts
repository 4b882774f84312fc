// Needs a QueryClientProvider and the styles, but no router and no shell.
export { Chat, type ChatProps, type Turn } from './chat.js';
export type { Mode } from './composer.js';
export { Question } from './question.js';
export { Reply, type Rights } from './reply.js';
export { useKept } from './use-kept.js';
export { randomKey } from './random-key.js';

export * from './host.js';
export * from './normal-metadata.js';
export * from './progress.js';
export * from './stages.js';
export { readReply, replyOf } from './replies.js';
export { heldUpNotice } from './notices.js';

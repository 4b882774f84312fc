/** Shown in place of a secret. Sending it back in a change keeps the stored value. */
export const HIDDEN = '[hidden]';

/** Injection tokens for what is not a class. */
export const SETTINGS = Symbol('settings');
export const LOG = Symbol('log');

import type { ProxyError } from '../format.js';

const ERROR_TYPES = new Map([
  [401, 'authentication_error'],
  [403, 'permission_error'],
  [404, 'not_found_error'],
  [413, 'request_too_large'],
  [429, 'rate_limit_error'],
]);

function typeOf(status: number): string {
  return ERROR_TYPES.get(status) ?? (status < 500 ? 'invalid_request_error' : 'api_error');
}

export function openAiError({ status, code, message }: ProxyError): { error: object } {
  return { error: { message, type: typeOf(status), param: null, code } };
}

export function anthropicError({ status, code, message }: ProxyError): { type: 'error'; error: object } {
  return { type: 'error', error: { type: typeOf(status), message, code } };
}

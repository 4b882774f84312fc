export { type Memory, OpenVikingClient } from './client.js';
export { sessionIdOf, speakersIn } from './names.js';
export { OpenVikingError } from './openviking-error.js';
export type { OpenVikingOptions } from './transport.js';

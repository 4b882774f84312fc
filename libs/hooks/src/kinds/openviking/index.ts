export { checkOpenVikingVersion } from './check-version.js';
export { OpenVikingClient } from './client.js';
export { sessionIdOf, speakersIn } from './names.js';
export { OpenVikingError } from './openviking-error.js';
export { recallSpeaker } from './recall.js';
export type { OpenVikingOptions } from './transport.js';

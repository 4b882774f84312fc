// The HTTP layer under the `Hookline` class. The command line and the dashboard import it as `#sdk/http`, because they
// authenticate and read JSON in their own ways. It is not part of the published package's interface.
export * from './errors.js';
export * from './retry.js';
export type * from './route-types.js';
export * from './run-stream.js';
export * from './transport.js';

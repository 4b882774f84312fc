/** The size, depth and rate limits of one installation. Each is a setting. */
export interface Limits {
  eventBytes: number;
  batchEvents: number;
  batchBytes: number;
  proxyBytes: number;
  jsonDepth: number;
  jsonValues: number;
  sessionKeyBytes: number;
  eventsPerSecond: number;
  hooksPerTenant: number;
  keysPerTenant: number;
  connectionsPerTenant: number;
  toolsPerTenant: number;
  schedulesPerTenant: number;
  eventTypesPerTenant: number;
  endpointsPerCustomer: number;
  endpointBytes: number;
  portalRequestsPerSecond: number;
  portalChangesPerMinute: number;
  portalTestsPerMinute: number;
  portalReplaysPerMinute: number;
  unfinishedRuns: number;
  sessionRuns: number;
  unfinishedMessages: number;
  sessionMessages: number;
  chainMs: number;
  answerBytes: number;
  responseBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  eventBytes: 1024 * 1024,
  batchEvents: 500,
  batchBytes: 8 * 1024 * 1024,
  proxyBytes: 32 * 1024 * 1024,
  jsonDepth: 64,
  jsonValues: 100_000,
  sessionKeyBytes: 512,
  eventsPerSecond: 10_000,
  hooksPerTenant: 1000,
  keysPerTenant: 1000,
  connectionsPerTenant: 100,
  toolsPerTenant: 200,
  schedulesPerTenant: 100,
  eventTypesPerTenant: 1000,
  endpointsPerCustomer: 20,
  endpointBytes: 128 * 1024,
  portalRequestsPerSecond: 25,
  portalChangesPerMinute: 60,
  portalTestsPerMinute: 20,
  portalReplaysPerMinute: 10,
  unfinishedRuns: 1000,
  sessionRuns: 100,
  unfinishedMessages: 10_000,
  sessionMessages: 1000,
  chainMs: 60_000,
  answerBytes: 1024 * 1024,
  responseBytes: 8 * 1024,
};

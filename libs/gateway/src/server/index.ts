// Puts the rooms together as processes, and serves health, metrics, the API reference and the dashboard.

export { describeApi } from './openapi/openapi.js';
export { AgentWorkerRoleModule, ApiRoleModule, HookWorkerRoleModule } from './server.module.js';
export { type Server, startServer } from './server.js';

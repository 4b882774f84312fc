export {
  AgentWorkerRoleModule,
  ApiRoleModule,
  describeApi,
  HookWorkerRoleModule,
  type Server,
  startServer,
} from './server/index.js';

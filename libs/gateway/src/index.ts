export { DeliveryModule } from './server/delivery.module.js';
export { describeApi } from './server/openapi/describe-api.js';
export { RestModule } from './server/rest.module.js';
export { RunsModule } from './server/runs.module.js';
export { type Server, startServer } from './server/server.js';

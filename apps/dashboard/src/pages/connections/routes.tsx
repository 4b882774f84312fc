import { areaRoutes } from '../../shell/area-routes.js';
import { Catalog } from './catalog.js';
import { ConnectionPage } from './connection-page.js';
import { Connections } from './connections.js';
import { Tools } from './tools.js';

export default areaRoutes({ '': <Connections />, tools: <Tools />, catalog: <Catalog />, ':id': <ConnectionPage /> });

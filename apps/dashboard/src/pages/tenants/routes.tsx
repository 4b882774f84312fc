import { areaRoutes } from '../../shell/area-routes.js';
import { TenantList } from './tenant-list.js';
import { TenantPage } from './tenant-page.js';

export default areaRoutes({ '': <TenantList />, ':id': <TenantPage /> });

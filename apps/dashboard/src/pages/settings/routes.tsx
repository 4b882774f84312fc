import { areaRoutes } from '../../shell/area-routes.js';
import { Changes } from './changes.js';
import { General } from './general.js';
import { Keys } from './keys.js';

export default areaRoutes({ '': <General />, keys: <Keys />, changes: <Changes /> });

import { areaRoutes } from '../../shell/area-routes.js';
import { Changes } from './changes.js';
import { General } from './general.js';
import { Keys } from './keys.js';
import { Portal } from './portal.js';
import { Usage } from './usage.js';

export default areaRoutes({
  '': <General />,
  keys: <Keys />,
  usage: <Usage />,
  portal: <Portal />,
  changes: <Changes />,
});

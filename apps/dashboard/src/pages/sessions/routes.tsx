import { areaRoutes } from '../../shell/area-routes.js';
import { SessionList } from './session-list.js';
import { SessionPage } from './session-page.js';
import './sessions.css';

export default areaRoutes({ '': <SessionList />, ':id': <SessionPage /> });

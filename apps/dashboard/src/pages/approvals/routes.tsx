import { areaRoutes } from '../../shell/area-routes.js';
import { Inbox } from './inbox.js';
import './approvals.css';

export default areaRoutes({ '': <Inbox /> });

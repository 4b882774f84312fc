import { areaRoutes } from '../../shell/area-routes.js';
import { EventList } from './event-list.js';
import { EventPage } from './event-page.js';
import './events.css';

export default areaRoutes({ '': <EventList />, ':id': <EventPage /> });

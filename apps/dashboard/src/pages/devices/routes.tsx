import { areaRoutes } from '../../shell/area-routes.js';
import { DeviceList } from './device-list.js';
import { DevicePage } from './device-page.js';
import './devices.css';

export default areaRoutes({ '': <DeviceList />, ':id': <DevicePage /> });

import { areaRoutes } from '../../shell/area-routes.js';
import { ChannelPage } from './channel-page.js';
import { ChannelList } from './channel-list.js';
import { Commands } from './commands.js';

export default areaRoutes({ '': <ChannelList />, commands: <Commands />, ':id': <ChannelPage /> });

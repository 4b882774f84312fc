import { areaRoutes } from '../../shell/area-routes.js';
import { ChainPage } from './chain-page.js';
import { HookList } from './hook-list.js';
import { HookPage } from './hook-page.js';
import { NewHook } from './new-hook.js';
import './hooks.css';

export default areaRoutes({ '': <HookList />, chain: <ChainPage />, new: <NewHook />, ':id/*': <HookPage /> });

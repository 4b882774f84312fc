import { areaRoutes } from '../../shell/area-routes.js';
import { AgentList } from './agent-list.js';
import { AgentPage } from './agent-page.js';
import { Memories } from './memories.js';
import { NewAgent } from './new-agent.js';
import { RunList } from './run-list.js';
import { RunPage } from './run-page.js';
import { Schedules } from './schedules.js';
import './agents.css';

export default areaRoutes({
  '': <AgentList />,
  new: <NewAgent />,
  runs: <RunList />,
  'runs/:id': <RunPage />,
  memories: <Memories />,
  schedules: <Schedules />,
  ':id': <AgentPage tab="chat" />,
  ':id/settings': <AgentPage tab="settings" />,
});

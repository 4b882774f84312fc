import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { AgentList } from './agent-list.js';
import { AgentPage } from './agent-page.js';
import { Memories } from './memories.js';
import { NewAgent } from './new-agent.js';
import { RunList } from './run-list.js';
import { RunPage } from './run-page.js';
import { Schedules } from './schedules.js';
import './agents.css';

export default function AgentRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<AgentList />} />
      <Route path="new" element={<NewAgent />} />
      <Route path="runs" element={<RunList />} />
      <Route path="runs/:id" element={<RunPage />} />
      <Route path="memories" element={<Memories />} />
      <Route path="schedules" element={<Schedules />} />
      <Route path=":id" element={<AgentPage tab="chat" />} />
      <Route path=":id/settings" element={<AgentPage tab="settings" />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

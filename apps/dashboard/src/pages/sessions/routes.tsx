import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { SessionList } from './session-list.js';
import { SessionPage } from './session-page.js';
import './sessions.css';

export default function SessionRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<SessionList />} />
      <Route path=":id" element={<SessionPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

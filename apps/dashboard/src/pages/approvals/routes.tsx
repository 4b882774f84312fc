import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { Inbox } from './inbox.js';
import './approvals.css';

export default function ApprovalRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<Inbox />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

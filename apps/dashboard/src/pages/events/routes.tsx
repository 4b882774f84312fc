import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { EventList } from './event-list.js';
import { EventPage } from './event-page.js';
import './events.css';

export default function EventRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<EventList />} />
      <Route path=":id" element={<EventPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

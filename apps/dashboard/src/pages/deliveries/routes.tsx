import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { DeliveryList } from './delivery-list.js';
import { DeliveryPage } from './delivery-page.js';
import './deliveries.css';

export default function DeliveryRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<DeliveryList />} />
      <Route path=":id" element={<DeliveryPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

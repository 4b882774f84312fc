import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { TenantList } from './tenant-list.js';
import { TenantPage } from './tenant-page.js';

export default function TenantRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<TenantList />} />
      <Route path=":id" element={<TenantPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

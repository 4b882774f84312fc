import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { Catalog } from './catalog.js';
import { Connections } from './connections.js';
import { Tools } from './tools.js';

export default function ConnectionRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<Connections />} />
      <Route path="tools" element={<Tools />} />
      <Route path="catalog" element={<Catalog />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

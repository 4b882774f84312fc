import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { useCan } from '../../shell/me.js';
import { NotFound } from '../../shell/shell.js';
import { ChainPage } from './chain-page.js';
import { HookList } from './hook-list.js';
import { HookPage } from './hook-page.js';
import { NewHook } from './new-hook.js';
import './hooks.css';

export default function HookRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<HookList />} />
      <Route path="chain" element={<ChainPage />} />
      <Route path="new" element={useCan('manage') ? <NewHook /> : <NotFound />} />
      <Route path=":id/*" element={<HookPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { Changes } from './changes.js';
import { General } from './general.js';
import { Keys } from './keys.js';

export default function SettingsRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<General />} />
      <Route path="keys" element={<Keys />} />
      <Route path="changes" element={<Changes />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

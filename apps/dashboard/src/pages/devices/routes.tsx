import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { DeviceList } from './device-list.js';
import { DevicePage } from './device-page.js';
import './devices.css';

export default function DeviceRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<DeviceList />} />
      <Route path=":id" element={<DevicePage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

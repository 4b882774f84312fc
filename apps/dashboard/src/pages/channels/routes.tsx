import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../../shell/shell.js';
import { ChannelPage } from './channel-page.js';
import { ChannelList } from './channel-list.js';
import { Commands } from './commands.js';

export default function ChannelRoutes(): ReactNode {
  return (
    <Routes>
      <Route index element={<ChannelList />} />
      <Route path="commands" element={<Commands />} />
      <Route path=":id" element={<ChannelPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

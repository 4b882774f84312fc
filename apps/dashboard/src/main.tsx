import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { queryClient } from './api/queries.js';
import { Boundary } from './shell/boundary.js';
import { Entrance } from './shell/entrance.js';
import { Shell } from './shell/shell.js';
import { beginVisit } from './shell/visit.js';
import { Toasts } from './ui/index.js';
import './styles/index.css';
import './shell/shell.css';

beginVisit();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <BrowserRouter>
      <Boundary>
        <Entrance>
          <Shell />
        </Entrance>
      </Boundary>
      <Toasts />
    </BrowserRouter>
  </QueryClientProvider>,
);

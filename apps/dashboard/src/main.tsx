import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/queries.js';
import { Boundary } from './shell/boundary.js';
import { Entrance } from './shell/entrance.js';
import { TenantRouter } from './shell/router.js';
import { beginVisit } from './shell/visit.js';
import { Questions, Toasts } from './ui/index.js';
import './styles/index.css';
import './shell/shell.css';

beginVisit();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Boundary>
      <Entrance>
        <TenantRouter />
      </Entrance>
    </Boundary>
    <Toasts />
    <Questions />
  </QueryClientProvider>,
);

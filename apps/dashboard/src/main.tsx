import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/queries.js';
import { ErrorBoundary } from './shell/error-boundary.js';
import { AuthGate } from './shell/auth-gate.js';
import { TenantRouter } from './shell/router.js';
import { startAuth } from './shell/auth.js';
import { ConfirmationHost, Toasts } from './ui/index.js';
import './styles/index.css';
import './shell/shell.css';

startAuth();
createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary>
      <AuthGate>
        <TenantRouter />
      </AuthGate>
    </ErrorBoundary>
    <Toasts />
    <ConfirmationHost />
  </QueryClientProvider>,
);

import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import '../styles/index.css';
import { queryClient } from '../api/queries.js';
import { Toasts } from '../ui/index.js';
import { Companion } from './companion.js';
import './companion.css';

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Companion />
    <Toasts />
  </QueryClientProvider>,
);

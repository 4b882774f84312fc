import type { ConnectionKind } from '#contracts';
import type { Provider } from '../provider.js';
import { anthropicProvider } from './anthropic.js';
import { openaiProvider } from './openai.js';

export const PROVIDERS: readonly Provider[] = [anthropicProvider, openaiProvider];

/** The kinds of connection that have models. */
export const MODEL_CONNECTION_KINDS: readonly ConnectionKind[] = PROVIDERS.map(({ kind }) => kind);

import { expect, test, vi } from 'vitest';
import { ModelError, userText } from '#llm';
import { RequestFitter } from './request-fitter.js';

test.each([
  { refusal: 'names a small window', fittingTokens: 300, remembered: 300 },
  { refusal: 'names no window', fittingTokens: undefined, remembered: 512 },
])('after a refusal that $refusal, later requests get $remembered tokens', ({ fittingTokens, remembered }) => {
  const limit = { get: () => undefined, set: vi.fn() };
  const build = (tokens: number) => ({ model: 'any', maxTokens: 99, messages: [userText('word'.repeat(tokens))] });
  const fitter = new RequestFitter(limit, 600, build);
  expect(fitter.shrink(Object.assign(new ModelError('context_too_long', 'too long'), { fittingTokens }))).toBe(true);
  fitter.remember();
  expect(limit.set).toHaveBeenCalledExactlyOnceWith(remembered);
});

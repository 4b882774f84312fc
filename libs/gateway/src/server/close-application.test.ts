import { NestFactory } from '@nestjs/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { closeApplication } from './close-application.js';

test('the workers of all modules are stopped together, once, and one that never ends is left behind', async () => {
  const [outer, inner] = [vi.fn(() => new Promise(() => {})), vi.fn()];
  const moduleWith = (onModuleDestroy: () => unknown) => ({
    module: class {},
    providers: [{ provide: 'worker', useValue: { onModuleDestroy } }],
  });
  const root = { ...moduleWith(outer), imports: [moduleWith(inner)] };
  const app = await NestFactory.createApplicationContext(root, { logger: false });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());

  const closed = closeApplication(app, 10_000);
  expect(inner).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(15_000);
  await closed;
  expect(outer).toHaveBeenCalledOnce();
});

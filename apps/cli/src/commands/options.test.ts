import { expect, test, onTestFinished, vi } from 'vitest';
import { backupCommand, migrateCommand, restoreCommand, rotateKeyCommand } from './database.js';
import { parseDurationArgument, parseTimeArgument } from './options.js';
import { demoCommand, openCommand } from './server.js';

test("a length of time is typed as in the dashboard's forms, and a bare number is seconds", () => {
  expect(['90m', '90 min', '1 h 30 min', '1.5 Hours', '5400'].map(parseDurationArgument)).toEqual(
    Array(5).fill(5_400_000),
  );
  for (const typed of ['', '1 h 30', '2 weeks', '1.2.3'])
    expect(() => parseDurationArgument(typed)).toThrow('such as 30s');
});

test('a moment is a length of time ago, or else is left to the server', () => {
  const then = Date.parse(parseTimeArgument('1 h 30 min'));
  expect(Date.now() - then).toBeGreaterThanOrEqual(5_400_000);
  for (const time of ['2026-12-01T09:00Z', '20261201T0900Z']) expect(parseTimeArgument(time)).toBe(time);
});

test('commands outlive a closed pipe, but no other failure of their output', async () => {
  const listen = vi.spyOn(process.stdout, 'on').mockReturnThis();
  const listenToErrors = vi.spyOn(process.stderr, 'on').mockReturnThis();
  onTestFinished(() => [listen, listenToErrors].forEach((spy) => spy.mockRestore()));
  for (const create of [openCommand, demoCommand, backupCommand, restoreCommand, migrateCommand, rotateKeyCommand]) {
    listen.mockClear();
    const command = create().action(() => {});
    await command.parseAsync(command.registeredArguments.length > 0 ? ['file'] : [], { from: 'user' });
    expect(listen, command.name()).toHaveBeenCalledWith('error', expect.any(Function));
    const onError = listen.mock.calls[0]![1] as (error: object) => void;
    expect(() => onError({ code: 'EPIPE' })).not.toThrow();
    expect(() => onError({ code: 'EIO' })).toThrow();
  }
});

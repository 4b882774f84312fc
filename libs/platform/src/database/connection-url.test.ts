import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDatabaseUrl } from './connection-url.js';

const RUNS = { seed: 5432, numRuns: 300 };
const text = fc.string({ unit: 'grapheme', minLength: 1 }).filter((value) => !value.includes('\0'));

test('any user, password, database and options come back as they were written', () => {
  const property = fc.property(text, text, text, text, (user, password, dbname, options) => {
    const [u, p, d, o] = [user, password, dbname, options].map(encodeURIComponent);
    expect(parseDatabaseUrl(`postgresql://${u}:${p}@[::1]:1,db/${d}?options=${o}`)).toEqual({
      user,
      password,
      dbname,
      options,
      host: '::1,db',
      port: '1,',
    });
  });
  fc.assert(property, RUNS);
});

test.each(['p@ss', '100%', '%zz', 'a:b', 'a b', 'a+b', '[a],b'])('the password %s needs no escapes', (password) => {
  expect(parseDatabaseUrl(`postgres://app:${password}@db/app`)).toEqual({
    user: 'app',
    password,
    host: 'db',
    dbname: 'app',
  });
});

test('a password with bare punctuation is read whole or refused, and no part of it is repeated', () => {
  const pieces = fc.array(fc.constantFrom('/', '?', '#', '&', '=', ':', ',', '12', 'secret'), { maxLength: 6 });
  const property = fc.property(pieces, (parts) => {
    const password = parts.join('');
    let outcome: string;
    try {
      outcome = parseDatabaseUrl(`postgres://app:${password}@db/app`).password ?? '';
    } catch (error) {
      outcome = /secret|12/.test((error as Error).message) ? 'repeated' : password;
    }
    expect(outcome).toBe(password);
  });
  fc.assert(property, { ...RUNS, numRuns: 3000, examples: [[['12', '/', '?', 'secret', '=']]] });
});

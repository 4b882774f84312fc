import { readFileSync } from 'node:fs';
import { validate } from 'dockerfile-utils';
import { expect, test } from 'vitest';
import { DOCKERFILE, isInContext } from './image.js';

test('the Dockerfile passes the linter', () => {
  expect(validate(readFileSync(DOCKERFILE, 'utf8'))).toEqual([]);
});

test('no key, data folder or local build reaches an image', () => {
  const kept = ['apps/cli/src/main.ts', 'prisma/schema.prisma', 'package-lock.json'];
  const left = ['.hookline/secret-key', 'apps/cli/.hookline/api-key', 'docker/.env', '.git/config', 'dist/.stamp'];
  expect([...kept, ...left].filter(isInContext)).toEqual(kept);
});

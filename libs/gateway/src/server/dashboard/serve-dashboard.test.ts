import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { serveDashboard } from './serve-dashboard.js';

test('without a built dashboard, / says how to get one', async () => {
  const fastify = Fastify();
  serveDashboard(fastify, { send: (error, _, reply) => void reply.send(error) }, '/no/such/folder');
  const { statusCode, body } = await fastify.inject('/');
  expect(statusCode).toBe(200);
  expect(body).toContain('npm run build');
});

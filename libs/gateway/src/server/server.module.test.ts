import { NestFactory } from '@nestjs/core';
import { expect, test } from 'vitest';
import type { Platform } from '../infra/index.js';
import { rootModule } from './application.js';
import { AgentWorkerRoleModule, ApiRoleModule, HookWorkerRoleModule } from './server.module.js';

test.each([
  ['a hook worker', [HookWorkerRoleModule]],
  ['a process with every role', [ApiRoleModule, HookWorkerRoleModule, AgentWorkerRoleModule]],
])('%s stops claiming deliveries before it waits for schedules and chat messages', async (_, roles) => {
  const root = rootModule({} as Platform, roles);
  const app = await NestFactory.createApplicationContext(root, { preview: true, logger: false, abortOnError: false });
  // Nest starts the modules that are farthest from the root first, and stops them in the reverse order.
  const modules = [...app['container'].getModules().values()];
  const startOrder = modules.toSorted((a, b) => b.distance - a.distance).map(({ name }) => name);

  const expected = ['DeliveryWorkerModule', 'SchedulesWorkerModule', 'ChatModule', 'EventsModule'];
  expect(startOrder.toReversed().filter((name) => expected.includes(name))).toEqual(expected);
});

import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { OpenAPIObject } from '@nestjs/swagger';
import type { Platform } from '../../infra/index.js';
import { rootModule } from '../application.js';
import { ApiRoleModule } from '../server.module.js';
import { openApiDocument } from './openapi.js';

/** The OpenAPI document, with no server or database: in a preview Nest reads the modules and builds nothing. */
export async function describeApi(options?: { forTypes: boolean }): Promise<OpenAPIObject> {
  const root = rootModule({} as Platform, [ApiRoleModule]);
  return openApiDocument(
    await NestFactory.create(root, new FastifyAdapter(), { preview: true, logger: false, abortOnError: false }),
    options,
  );
}

import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { OpenAPIObject } from '@nestjs/swagger';
import { openApiDocument } from './openapi.js';
import { rootModule } from '../application.js';
import { CoreModule, type Platform } from '../core.module.js';
import { RestModule } from '../rest.module.js';

/** The OpenAPI document, with no server or database: in a preview Nest reads the modules and builds nothing. */
export async function describeApi(options?: { forTypes: boolean }): Promise<OpenAPIObject> {
  const root = rootModule([RestModule, CoreModule.on({} as Platform)]);
  return openApiDocument(
    await NestFactory.create(root, new FastifyAdapter(), { preview: true, logger: false, abortOnError: false }),
    options,
  );
}

import { applyDecorators } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';
import { Refuses } from './documentation.js';
import { requestParameter } from './input.js';

/** Gives an answer that is one editable resource its version as `ETag`. Routes that take in events are left alone. */
export function sendEtags(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (route.config?.access?.ingests) return;
    route.preSerialization = [route.preSerialization ?? []].flat().concat((_, reply, payload, done) => {
      const { updatedAt } = payload as { updatedAt?: unknown };
      if (typeof updatedAt === 'string') reply.header('etag', `"${updatedAt}"`);
      done(null, payload);
    });
  });
}

const IF_MATCH = {
  name: 'If-Match',
  required: false,
  description:
    'The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved.',
};

/** A proxy that compresses marks a tag as weak, and a shell may strip its quotes. Neither changes the version. */
function versionsIn(header: string | undefined): string[] | undefined {
  if (header === undefined || header.trim() === '*') return undefined;
  return header.split(',').map((tag) => tag.trim().replace(/^(?:W\/)?"(.*)"$/, '$1'));
}

/** The caller, with the versions that its `If-Match` names. On an admin's route it has only those. */
export function ConditionalCaller(): ParameterDecorator {
  const document = applyDecorators(ApiHeader(IF_MATCH), Refuses('precondition_failed'));
  return requestParameter(document, ({ caller, headers }) => ({ ...caller, ifMatch: versionsIn(headers['if-match']) }));
}

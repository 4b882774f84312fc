import { ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { invalidField } from '#contracts';
import { headerText } from './input.js';

export const MAX_IDEMPOTENCY_KEY = 255;

export function TakesIdempotencyKey(): MethodDecorator {
  return ApiHeader({
    name: 'Idempotency-Key',
    required: false,
    schema: { type: 'string', maxLength: MAX_IDEMPOTENCY_KEY },
    description: 'Makes it safe to send the request again for 24 hours.',
  });
}

export function idempotencyKeyOf(request: FastifyRequest): string | undefined {
  const key = headerText(request, 'idempotency-key');
  if (key && key.length > MAX_IDEMPOTENCY_KEY) {
    throw invalidField('Idempotency-Key', `Idempotency-Key must be at most ${MAX_IDEMPOTENCY_KEY} characters`);
  }
  return key || undefined;
}

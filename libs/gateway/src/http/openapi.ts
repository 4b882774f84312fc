import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PROBLEM_STATUS, type ProblemCode } from '#contracts';
import { componentSchemas, REFUSES, refTo } from './documentation.js';
import { EXAMPLE_BODIES } from './openapi-examples.js';
import { PROBLEM_TYPE, ProblemDto } from './problems.js';

type Operation = Record<string, unknown> & {
  responses: Record<string, object>;
  security?: object[];
  requestBody?: { content: Record<string, { example?: object }> };
};

/** A route is listed under the first word of its path, unless that word is here. */
const HEADINGS: Record<string, string> = {
  chain: 'Hooks',
  'agent-names': 'Agents',
  'tool-catalog': 'Tools',
  'built-in-commands': 'Commands',
  adapters: 'Coding agents',
  manifest: 'Hooks file',
  stats: 'Statistics',
  me: 'Sign-in',
  healthz: 'Operations',
  readyz: 'Operations',
  metrics: 'Operations',
};

const ON_EVERY_ROUTE: ProblemCode[] = ['request_timeout', 'headers_too_large', 'internal'];

const RETRY_AFTER = { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' } } };

export function openApiDocument(app: INestApplication): OpenAPIObject {
  const head = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Hookline')
    .setDescription(
      'A hook gateway for bots and AI agents. `x-scopes` on a route lists the scopes of which its key needs one.',
    )
    .setVersion('1')
    .setLicense('MIT', 'https://opensource.org/license/mit')
    .addServer('/', 'The Hookline that serves this document.')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API key' })
    .build();
  const document = SwaggerModule.createDocument(app, head, {
    operationIdFactory: (controller, method) => `${controller.replace(/Controller$/, '').toLowerCase()}_${method}`,
  });
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(methods) as [string, Operation][]) {
      addErrors(operation, path);
      operation.tags = [headingOf(path)];
      const body = operation.requestBody?.content['application/json'];
      if (body) body.example = EXAMPLE_BODIES[`${method.toUpperCase()} ${path}`];
    }
  }
  return { ...document, components: { ...document.components, schemas: componentSchemas() } };
}

export function serveDocumentation(app: INestApplication): void {
  SwaggerModule.setup('docs', app, () => openApiDocument(app), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Hookline API',
    customCss: '.swagger-ui .topbar { display: none }',
    // The default validator would load a badge from another site.
    swaggerOptions: { validatorUrl: null, showExtensions: true },
  });
}

function headingOf(path: string): string {
  const [, word = ''] = path.replace(/^\/v1/, '').split('/');
  return HEADINGS[word] ?? word.charAt(0).toUpperCase() + word.slice(1);
}

function addErrors(operation: Operation, path: string): void {
  const marks = Object.keys(operation).filter((key) => key.startsWith(REFUSES));
  const codes = new Set(marks.map((mark) => mark.slice(REFUSES.length) as ProblemCode));
  for (const mark of marks) delete operation[mark];
  if (path.includes('{') || codes.has('tenant_required')) codes.add('not_found');
  if (path.includes('{')) codes.add('invalid_request');
  for (const code of ON_EVERY_ROUTE) codes.add(code);
  operation.security ??= [];
  for (const status of new Set([...codes].map((code) => PROBLEM_STATUS[code]))) {
    const names = [...codes].filter((code) => PROBLEM_STATUS[code] === status).toSorted();
    operation.responses[status] = {
      description: names.map((code) => `\`${code}\``).join(', '),
      ...((status === 429 || status === 503) && { headers: RETRY_AFTER }),
      content: { [PROBLEM_TYPE]: { schema: refTo(ProblemDto) } },
    };
  }
}

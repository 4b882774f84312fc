import type { INestApplication } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PROBLEM_STATUS, type ProblemCode, type Schema } from '#contracts';
import { componentSchemas, type Platform, PROBLEM_TYPE, ProblemDto, refTo, REFUSES } from '../../infra/index.js';
import { rootModule } from '../application.js';
import { ApiRoleModule } from '../server.module.js';
import { EXAMPLE_BODIES } from './openapi-examples.js';
import { listOperations, type Operation, schemasByUse } from './openapi-schemas.js';

/** A route is listed under the first word of its path, unless that word is here. */
const HEADINGS: Record<string, string> = {
  chain: 'Hooks',
  'customer-usage': 'Customers',
  portal: 'Customers',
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

/** The order of the headings in the reference. Any other comes last. */
const HEADING_ORDER = [
  ['Events', 'Hooks', 'Backtests', 'Deliveries', 'Sessions', 'Users', 'Approvals', 'Customers'],
  ['Agents', 'Runs', 'Messages', 'Tools', 'Schedules', 'Commands', 'Memories', 'Connections', 'Hooks file'],
  ['Statistics', 'Usage', 'Keys', 'Settings', 'Tenants', 'Sign-in', 'Operations'],
  ['Proxy', 'Coding agents', 'Channels', 'Devices'],
].flat();

const ON_EVERY_ROUTE: ProblemCode[] = ['request_timeout', 'headers_too_large', 'internal'];
/** Even a route that takes no parameter or body can give these, since it refuses an unexpected one. */
const ON_EVERY_CHANGE: ProblemCode[] = ['invalid_request', 'too_large', 'unsupported_media_type'];

const DESCRIPTION = [
  'A hook gateway for bots and AI agents.',
  '`x-scopes` on a route lists the scopes of which its key needs one.',
  'A route with `x-portal` also takes a portal token, for its own customer.',
  'Where a field has `x-null-is-absent`, sending null is the same as leaving it out.',
  'Names and other text that Hookline itself reads must not hold NUL or half of a surrogate pair.',
  'The header `X-Request-Id` of an answer is its id in the log.',
].join(' ');

const RETRY_AFTER = { 'Retry-After': { description: 'Seconds to wait.', schema: { type: 'integer' } } };
const ERROR_HEADERS: Record<number, object> = {
  401: { 'WWW-Authenticate': { description: 'Always `Bearer`.', required: true, schema: { type: 'string' } } },
  429: RETRY_AFTER,
  503: RETRY_AFTER,
};
const ETAG = { ETag: { description: 'Its `updatedAt`, in quotes.', schema: { type: 'string' } } };

/**
 * `forTypes` gives a simpler document, from which the SDK's types are generated. It leaves out the conditions between
 * fields, which types cannot express, and the null that means absent, which every reader of a type would have to
 * handle. A DTO's request and response schemas would then be the same type, so it has only one.
 */
function openApiDocument(app: INestApplication, { forTypes = false } = {}): OpenAPIObject {
  const head = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Hookline')
    .setDescription(DESCRIPTION)
    .setVersion('1')
    .setLicense('MIT', 'https://opensource.org/license/mit')
    .addServer('/', 'The Hookline that serves this document.')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API key' })
    .build();
  const document = SwaggerModule.createDocument(app, head, {
    operationIdFactory: (controller, method) => `${controller.replace(/Controller$/, '').toLowerCase()}_${method}`,
  });
  document.paths = Object.fromEntries(
    Object.entries(document.paths).toSorted(([a], [b]) => headingRank(a) - headingRank(b)),
  );
  const shapes = componentSchemas();
  for (const { path, method, operation } of listOperations(document)) {
    addEtag(operation, shapes);
    addErrors(operation, method, path);
    operation.tags = [headingForPath(path)];
    const body = operation.requestBody?.content['application/json'];
    if (body) body.example = EXAMPLE_BODIES[`${method} ${path}`];
  }
  const schemas = schemasByUse(document, componentSchemas(), forTypes);
  return { ...document, components: { ...document.components, schemas } };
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

function headingForPath(path: string): string {
  const [, word = ''] = path.replace(/^\/v1/, '').split('/');
  return HEADINGS[word] ?? word.charAt(0).toUpperCase() + word.slice(1);
}

function headingRank(path: string): number {
  const rank = HEADING_ORDER.indexOf(headingForPath(path));
  return rank === -1 ? HEADING_ORDER.length : rank;
}

/** Documents the `ETag` header on the responses to which `sendEtags` adds it. */
function addEtag({ responses }: Operation, shapes: Record<string, Schema>): void {
  for (const response of Object.values(responses)) {
    const name = (response.content?.['application/json']?.schema?.$ref as string | undefined)?.split('/').pop();
    if ((shapes[name ?? '']?.required as string[] | undefined)?.includes('updatedAt')) response.headers = ETAG;
  }
}

function addErrors(operation: Operation, method: string, path: string): void {
  const marks = Object.keys(operation).filter((key) => key.startsWith(REFUSES));
  const codes = new Set(marks.map((mark) => mark.slice(REFUSES.length) as ProblemCode));
  for (const mark of marks) delete operation[mark];
  if (path.includes('{') || codes.has('tenant_required')) codes.add('not_found');
  if (path.includes('{')) codes.add('invalid_request');
  for (const code of [...ON_EVERY_ROUTE, ...(method === 'GET' ? [] : ON_EVERY_CHANGE)]) codes.add(code);
  operation.security ??= [];
  // A proxy's errors have its protocol's shape, except the one that comes before the route is known.
  const problems: ProblemCode[] = operation.responses.default ? ['headers_too_large'] : [...codes];
  for (const status of new Set(problems.map((code) => PROBLEM_STATUS[code]))) {
    const names = problems.filter((code) => PROBLEM_STATUS[code] === status).toSorted();
    operation.responses[status] = {
      description: names.map((code) => `\`${code}\``).join(', '),
      headers: ERROR_HEADERS[status],
      content: { [PROBLEM_TYPE]: { schema: refTo(ProblemDto) } },
    };
  }
}

/**
 * The OpenAPI document, with no server or database: in preview mode Nest reads the modules and instantiates nothing.
 */
export async function describeApi(options?: { forTypes: boolean }): Promise<OpenAPIObject> {
  const root = rootModule({} as Platform, [ApiRoleModule]);
  return openApiDocument(
    await NestFactory.create(root, new FastifyAdapter(), { preview: true, logger: false, abortOnError: false }),
    options,
  );
}

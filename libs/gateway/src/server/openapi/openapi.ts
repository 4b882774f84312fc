import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PROBLEM_STATUS, type ProblemCode, type Schema } from '#contracts';
import { componentSchemas, PROBLEM_TYPE, ProblemDto, refTo, REFUSES } from '../../infra/index.js';
import { EXAMPLE_BODIES } from './openapi-examples.js';
import { type Operation, operationsOf, schemasByUse } from './openapi-schemas.js';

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

/** The order of the headings in the reference. Any other comes last. */
const HEADING_ORDER = [
  ['Events', 'Hooks', 'Backtests', 'Deliveries', 'Sessions', 'Users', 'Approvals'],
  ['Agents', 'Runs', 'Messages', 'Tools', 'Schedules', 'Commands', 'Memories', 'Connections', 'Hooks file'],
  ['Statistics', 'Usage', 'Keys', 'Settings', 'Tenants', 'Sign-in', 'Operations'],
  ['Coding agents', 'Channels', 'Devices'],
].flat();

const ON_EVERY_ROUTE: ProblemCode[] = ['request_timeout', 'headers_too_large', 'internal'];
/** A stray parameter or body is refused also by a route that takes none. */
const ON_EVERY_CHANGE: ProblemCode[] = ['invalid_request', 'too_large', 'unsupported_media_type'];

const DESCRIPTION = [
  'A hook gateway for bots and AI agents.',
  '`x-scopes` on a route lists the scopes of which its key needs one.',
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
 * `forTypes` is for making the SDK's types. It leaves out the conditions between fields, which types cannot say, and
 * the null that means absent, which would only have to be handled wherever such a type is read. A shape's two schemas
 * would then give the same type, so it has one.
 */
export function openApiDocument(app: INestApplication, { forTypes = false } = {}): OpenAPIObject {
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
  document.paths = Object.fromEntries(Object.entries(document.paths).toSorted(([a], [b]) => rankOf(a) - rankOf(b)));
  const shapes = componentSchemas();
  for (const { path, method, operation } of operationsOf(document)) {
    addEtag(operation, shapes);
    addErrors(operation, method, path);
    operation.tags = [headingOf(path)];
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

function headingOf(path: string): string {
  const [, word = ''] = path.replace(/^\/v1/, '').split('/');
  return HEADINGS[word] ?? word.charAt(0).toUpperCase() + word.slice(1);
}

function rankOf(path: string): number {
  const rank = HEADING_ORDER.indexOf(headingOf(path));
  return rank === -1 ? HEADING_ORDER.length : rank;
}

/** As `sendEtags` does. */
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
  for (const status of new Set([...codes].map((code) => PROBLEM_STATUS[code]))) {
    const names = [...codes].filter((code) => PROBLEM_STATUS[code] === status).toSorted();
    operation.responses[status] = {
      description: names.map((code) => `\`${code}\``).join(', '),
      headers: ERROR_HEADERS[status],
      content: { [PROBLEM_TYPE]: { schema: refTo(ProblemDto) } },
    };
  }
}

// Imports point one way: apps → gateway → platform and the plain libraries → contracts.
const TESTS = '\\.test\\.ts$|/test/';
/** The parts of contracts that also run in a browser. */
const PORTABLE = '^libs/contracts/src/(backoff|display|manifest)/index\\.ts$';
/** What `nest start` runs for a service. It calls the command. */
const NEST_ENTRY = '^apps/(api|hook-worker|agent-worker)/src/main\\.ts$';
const PLAIN = '^libs/(?!platform/|gateway/)';
const GATEWAY = '^libs/gateway/src/';
/** From the top. A room imports only those after it. */
const ROOMS =
  'server manifest chat agents devices schedules customers catalog hooks proxy adapters events delivery tenancy infra'.split(
    ' ',
  );
const packages = (...names) => `(^|/)node_modules/(${names.join('|')})/`;

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });
const source = (path, ...except) => ({ path, pathNot: [TESTS, ...except] });

module.exports = {
  forbidden: [
    forbid('no-cycles', 'Move what both need into a third file.', {}, { circular: true }),
    forbid('resolvable', 'An import that does not resolve escapes every other rule.', {}, { couldNotResolve: true }),
    forbid('libs-below-apps', 'Apps wire libraries together.', source('^libs/'), { path: '^apps/' }),
    forbid('apps-apart', 'Only the command combines apps.', source('^apps/([^/]+)/', '^apps/cli/', NEST_ENTRY), {
      path: '^apps/',
      // The companion's page is built with the dashboard, and shares these types with its endpoint.
      pathNot: ['^apps/$1/', '^apps/desktop-agent/src/companion/view\\.ts$'],
    }),
    forbid('gateway-on-top', 'Only apps use the gateway.', source('^libs/(?!gateway/)'), { path: '^libs/gateway/' }),
    forbid('plain-without-platform', 'Take an interface from contracts.', source(PLAIN), { path: '^libs/platform/' }),
    forbid('plain-without-frameworks', 'Plain libraries run with no Nest and no database.', source(PLAIN), {
      path: packages('@nestjs', '@prisma', 'prisma', 'pg', 'pg-[^/]+', '@types/pg', 'bullmq', 'ioredis', 'fastify'),
    }),
    forbid('contracts-at-the-bottom', 'Contracts use no other library.', source('^libs/contracts/'), {
      path: '^libs/(?!contracts/)',
    }),
    forbid('sdk-without-server', 'The client runs in other programs.', source('^libs/sdk/'), {
      path: ['^libs/(?!sdk/|contracts/)', packages('class-validator', 'pino', 'prom-client', 'rxjs', '@bufbuild')],
    }),
    forbid('dashboard-over-sdk', 'The dashboard runs in a browser.', source('^apps/dashboard/src/'), {
      path: '^libs/(?!sdk/)',
      pathNot: PORTABLE,
    }),
    forbid(
      'portal-without-dashboard',
      "Customers load none of the dashboard's pages.",
      source('^apps/dashboard/src/(portal|customer-view|shared|schema-form|ui)/'),
      {
        path: '^apps/dashboard/src/pages/',
      },
    ),
    forbid('network-through-egress', 'Egress guards every way out.', source('^(apps|libs)/', '^libs/egress/'), {
      path: packages('undici'),
    }),
    ...ROOMS.slice(1).map((room, index) =>
      forbid(
        `${room}-imports-downwards`,
        'Move what is shared down, or declare a port: see libs/gateway/src/server/ports.module.ts.',
        source(`${GATEWAY}${room}/`),
        { path: `${GATEWAY}(${ROOMS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    forbid('rooms-by-entry', 'Import another room through its index.ts.', source(`${GATEWAY}([^/]+)`), {
      path: GATEWAY,
      pathNot: [`${GATEWAY}$1/`, `${GATEWAY}[^/]+/index\\.ts$`],
    }),
    forbid(
      'rooms-are-listed',
      'Give a new room its place in ROOMS.',
      {},
      {
        path: `${GATEWAY}(?!index\\.ts$|(${ROOMS.join('|')})/)`,
      },
    ),
    forbid('libs-by-name', 'Import another library as #name.', source('^(apps/[^/]+|libs/[^/]+)/'), {
      path: '^libs/',
      pathNot: [
        '^$1/',
        '^libs/[^/]+/src/index\\.ts$',
        '^libs/(sdk/src/http|contracts/src/command)/index\\.ts$',
        PORTABLE,
      ],
    }),
    forbid('no-grab-bags', 'Name a file after its job.', {}, { path: '^(apps|libs).*/(common|utils?)[/.]' }),
    forbid('no-test-code', 'Tests are not shipped.', source('^(apps|libs)/'), {
      path: ['^test/', '^(apps|libs)/[^/]+/test/', '^(apps|libs)/.*\\.test\\.ts$'],
    }),
    // The dashboard is bundled, with all that it imports.
    forbid('no-dev-dependencies', 'An installed Hookline does not have them.', source('^(apps/(?!dashboard/)|libs/)'), {
      dependencyTypes: ['npm-dev', 'npm-no-pkg'],
      dependencyTypesNot: ['type-only', 'npm'],
    }),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '/generated/'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.lint.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default', 'types'],
      mainFields: ['main', 'types'],
    },
  },
};

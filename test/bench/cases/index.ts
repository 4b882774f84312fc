import type { Case } from '../figures.js';
import { adapter } from './adapter.js';
import { agentStreams } from './agent-streams.js';
import { agent } from './agent.js';
import { backlog } from './backlog.js';
import { chat } from './chat.js';
import { clients } from './clients.js';
import { cost } from './cost.js';
import { desktop } from './desktop.js';
import { devices } from './devices.js';
import { flood } from './flood.js';
import { frames } from './frames.js';
import { history } from './history.js';
import { idempotency } from './idempotency.js';
import { ordered } from './ordered.js';
import { retention } from './retention.js';
import { routes } from './routes.js';
import { rules } from './rules.js';
import { runs } from './runs.js';
import { script } from './script.js';
import { sdk } from './sdk.js';
import { slowReceiver } from './slow-receiver.js';
import { start } from './start.js';
import { loopFilter, wordFilter } from './stress/costly-filters.js';
import { busyScripts } from './stress/busy-scripts.js';
import { fullDisk } from './stress/full-disk.js';
import { hugePattern } from './stress/huge-pattern.js';
import { largeManifest, manyFilters } from './stress/many-filters.js';
import { memorySearch } from './stress/memory-search.js';
import { heavyRuns } from './stress/heavy-runs.js';
import { hugeBatch, largeAnswers, tinyValues } from './stress/large-json.js';
import { openSnapshot } from './stress/open-snapshot.js';
import { standby } from './stress/standby.js';
import { wideBatch } from './stress/wide-batch.js';
import { heavyCalls, largePages } from './stress/heavy-reads.js';
import { liveTails } from './stress/live-tails.js';
import { chatFlood } from './stress/chat-flood.js';
import { wordList } from './stress/word-list.js';
import { newTenant } from './stress/new-tenant.js';
import { tenants } from './tenants.js';

export const CASES: Record<string, Case> = {
  ordered,
  idempotency,
  'slow-receiver': slowReceiver,
  'wide-batch': wideBatch,
  'open-snapshot': openSnapshot,
  history,
  routes,
  clients,
  tenants,
  flood,
  'word-filter': wordFilter,
  'loop-filter': loopFilter,
  'memory-search': memorySearch,
  'huge-pattern': hugePattern,
  'many-filters': manyFilters,
  'large-manifest': largeManifest,
  backlog,
  desktop,
  frames,
  retention,
  rules,
  adapter,
  script,
  'busy-scripts': busyScripts,
  'word-list': wordList,
  'huge-batch': hugeBatch,
  'tiny-values': tinyValues,
  'large-answers': largeAnswers,
  agent,
  'agent-streams': agentStreams,
  runs,
  'heavy-runs': heavyRuns,
  chat,
  'chat-flood': chatFlood,
  devices,
  cost,
  sdk,
  start,
  standby,
  'full-disk': fullDisk,
  'new-tenant': newTenant,
  'live-tails': liveTails,
  'large-pages': largePages,
  'heavy-calls': heavyCalls,
};

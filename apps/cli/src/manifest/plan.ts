import type { Json } from '#contracts';
import type { Manifest } from './read-manifest.js';

const MAX_SHOWN = 200;
const ACTIONS = {
  create: { sign: '+', done: 'created' },
  update: { sign: '~', done: 'updated' },
  delete: { sign: '-', done: 'deleted' },
  unchanged: { sign: ' ', done: 'unchanged' },
};

interface Change {
  path: string;
  before?: Json;
  after?: Json;
  secret: boolean;
}

export interface PlanItem {
  resource: string;
  name: string;
  action: keyof typeof ACTIONS;
  path: string | null;
  changes: Change[];
  warnings: string[];
  secret?: string;
  reportsTo?: string;
}

export interface Plan {
  dryRun: boolean;
  items: PlanItem[];
}

/** Values from the environment are left out: the server cannot know that a URL holds a token. */
export function readPlan(answer: Json, manifest: Manifest): Plan {
  const items = (answer.get('items')?.items() ?? []).map((json): PlanItem => {
    const item = json.value as PlanItem;
    const changes = (json.get('changes')?.items() ?? []).map((change): Change => {
      const { path, secret } = change.value as Change;
      if (manifest.usesEnvironment(`${item.path}.${path}`)) return { path, secret: true };
      return { path, before: change.get('before'), after: change.get('after'), secret };
    });
    return { ...item, changes };
  });
  return { dryRun: answer.get('dryRun')?.value === true, items };
}

export function planText({ dryRun, items }: Plan): string {
  const lines = items
    .filter(({ action }) => action !== 'unchanged')
    .flatMap(({ resource, name, action, changes, secret, reportsTo }) => [
      `${ACTIONS[action].sign} ${resource} ${/\p{Cc}/u.test(name) ? JSON.stringify(name) : name}`,
      ...changes.map((change) => `    ${change.path}: ${changeText(change)}`),
      ...(secret ? [`    signing secret, shown only now: ${secret}`] : []),
      ...(reportsTo ? [`    its platform reports to: ${reportsTo}`] : []),
    ]);
  const counts = Object.entries(ACTIONS).flatMap(([action, { done }]) => {
    const { length } = items.filter((item) => item.action === action);
    if (length === 0) return [];
    return dryRun && action !== 'unchanged' ? `${length} to ${action}` : `${length} ${done}`;
  });
  const summary = lines.length > 0 ? `${counts.join(', ')}.` : 'No changes.';
  return [...lines, dryRun ? `${summary} This was a dry run: nothing was applied.` : summary, ''].join('\n');
}

function changeText({ before, after, secret }: Change): string {
  const [old, next] = [before?.minified() ?? '(unset)', after?.minified() ?? '(unset)'];
  if (secret && old === next) return 'changed';
  // Of long values, such as scripts, show the part where they start to differ.
  let shared = 0;
  while (shared < old.length && old[shared] === next[shared]) shared++;
  const start = Math.max(old.length, next.length) > MAX_SHOWN ? Math.max(shared - 20, 0) : 0;
  const cut = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + MAX_SHOWN)}${text.length > start + MAX_SHOWN ? '…' : ''}`;
  return `${cut(old)} -> ${cut(next)}`;
}

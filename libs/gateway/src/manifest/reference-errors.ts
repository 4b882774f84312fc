import { type FieldError, quoteName } from '#contracts';
import type { CommandSpec } from '../chat/index.js';
import { brokenBy, lostCommandNames, type NameChange, type Referrers, whoUses } from '../tenancy/index.js';
import type { PlanItemDto } from './manifest.dto.js';
import type { Outlook } from './outlook.js';
import type { Holding } from './section.js';

/** The references that one section's plan would break, among all that the manifest leaves. */
export function referenceErrors(
  { type, section, stored }: Holding,
  allItems: PlanItemDto[],
  outlook: Outlook,
): FieldError[] {
  const { resource, key: path } = type;
  const items = allItems.filter((item) => item.resource === resource);
  const specsOf = (noun: keyof Referrers): object[] => outlook.all(noun).map(([, clear]) => clear);
  const referrers = {
    hook: specsOf('hook'),
    agent: specsOf('agent'),
    command: specsOf('command'),
    channel: specsOf('channel'),
  } as Referrers;
  const created = items.filter(({ action }) => action === 'create').map(({ name }) => name);
  // A tool that is only deleted leaves the lists of the agents that the file says nothing of, as through the API.
  if (resource === 'tool' && created.length === 0) {
    const inFile = new Set(allItems.filter((item) => item.resource === 'agent').map(({ name }) => name));
    referrers.agent = referrers.agent.filter(({ name }) => inFile.has(name));
  }
  const actions = new Map(items.map(({ id, action }) => [id, action]));
  const remaining = new Map(outlook.all(resource));

  // A file renames by deleting one thing and making another. A hook that fits none of the new names has been missed.
  const usersOf = (change: NameChange): string[] => {
    let missed: string[] | undefined;
    for (const newName of created) {
      const broken = brokenBy({ ...change, newName }, { hook: referrers.hook, agent: [], command: [], channel: [] });
      missed = missed?.filter((user) => broken.includes(user)) ?? broken;
      if (missed.length === 0) break;
    }
    return [...new Set([...brokenBy(change, referrers), ...(missed ?? [])])];
  };
  const lostNames = (thing: { id: string }): NameChange[] => {
    const action = actions.get(thing.id);
    if (action !== 'delete' && action !== 'update') return [];
    const name = section.nameOf(thing);
    const { clear } = section.view(thing);
    if (resource !== 'command')
      return action === 'delete' ? [{ resource, name, kind: (clear as NameChange).kind }] : [];
    // An alias may move from one command to another.
    const aliases = [...remaining.values()].flatMap((each) => [
      (each as CommandSpec).name,
      ...(each as CommandSpec).aliases,
    ]);
    return lostCommandNames(clear as CommandSpec, { name: '', aliases }).map((lost) => ({ resource, name: lost.name }));
  };

  return stored.flatMap(lostNames).flatMap((change) => {
    const users = usersOf(change);
    if (users.length === 0) return [];
    const remedy = `list it here, or change ${users.length > 1 ? 'those' : 'that'}`;
    return {
      path,
      message: `${resource} ${quoteName(change.name)} would be pruned, but ${whoUses(users)} it; ${remedy}`,
    };
  });
}

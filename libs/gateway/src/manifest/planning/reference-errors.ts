import { type FieldError, quoteName } from '#contracts';
import type { CommandSpec } from '../../chat/index.js';
import {
  findBrokenReferences,
  lostCommandNames,
  type NameChange,
  type Referrers,
  formatDependents,
} from '../../tenancy/index.js';
import type { PlanItemDto } from '../manifest.dto.js';
import type { LoadedSection, StoredResource } from '../sections/section.js';
import type { PlannedState } from './planned-state.js';

/** Reports each resource that this section's plan would delete while another that remains still refers to it. */
export function referenceErrors(
  { type, stored }: LoadedSection,
  allItems: PlanItemDto[],
  state: PlannedState,
): FieldError[] {
  const { resource, key: path } = type;
  const items = allItems.filter((item) => item.resource === resource);
  const referrers: Referrers = {
    hook: state.all('hook'),
    agent: state.all('agent'),
    command: state.all('command'),
    channel: state.all('channel'),
  };
  const created = items.filter(({ action }) => action === 'create').map(({ name }) => name);
  // If tools are only deleted, agents that the file does not list just lose them, as they would through the API.
  if (resource === 'tool' && created.length === 0) {
    const inFile = new Set(allItems.filter((item) => item.resource === 'agent').map(({ name }) => name));
    referrers.agent = referrers.agent.filter(({ name }) => inFile.has(name));
  }
  const actions = new Map(items.map(({ id, action }) => [id, action]));

  // A file renames a resource by deleting it and making another, so each new name may be the replacement. A hook is
  // broken only if it would break under every one of them.
  const findDependents = (change: NameChange): string[] => {
    let missed: string[] | undefined;
    for (const newName of created) {
      const broken = findBrokenReferences(
        { ...change, newName },
        { hook: referrers.hook, agent: [], command: [], channel: [] },
      );
      missed = missed?.filter((hook) => broken.includes(hook)) ?? broken;
      if (missed.length === 0) break;
    }
    return [...new Set([...findBrokenReferences(change, referrers), ...(missed ?? [])])];
  };
  const lostNames = ({ id, spec }: StoredResource): NameChange[] => {
    const action = actions.get(id);
    if (action !== 'delete' && action !== 'update') return [];
    if (resource !== 'command') return action === 'delete' ? [{ resource, name: spec.name, kind: spec.kind }] : [];
    // An alias may move from one command to another.
    const aliases = state.all<CommandSpec>(resource).flatMap((command) => [command.name, ...command.aliases]);
    return lostCommandNames(spec as CommandSpec, { name: '', aliases }).map(({ name }) => ({ resource, name }));
  };

  return stored.flatMap(lostNames).flatMap((change) => {
    const dependents = findDependents(change);
    if (dependents.length === 0) return [];
    const remedy = `list it here, or change ${dependents.length > 1 ? 'those' : 'that'}`;
    return {
      path,
      message: `${resource} ${quoteName(change.name)} would be pruned, but ${formatDependents(dependents)} it; ${remedy}`,
    };
  });
}

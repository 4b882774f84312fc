import { setImmediate as nextTurn } from 'node:timers/promises';
import { type FieldError, type Json, parseShape, pathTo, Problem, quoteName } from '#contracts';
import { fieldChanges } from './field-changes.js';
import type { ManifestDto, PlanItemDto } from './manifest.dto.js';
import { BrokenReference, Outlook } from './outlook.js';
import { referenceErrors } from './reference-errors.js';
import type { Holding, Section, Writes } from './section.js';

const MAX_ERRORS = 200;
const ERRORS_IN_DETAIL = 5;

export interface SectionPlan {
  section: Section;
  items: PlanItemDto[];
  writes: Writes<{ id: string }, unknown>;
}

/** Works out what one manifest would do. Every refusal comes from here, so a dry run meets the same ones. */
export class Planner {
  private readonly errors: FieldError[] = [];
  private readonly outlook: Outlook;

  constructor(
    tenantId: string,
    private readonly prune: boolean,
  ) {
    this.outlook = new Outlook(tenantId);
  }

  async plan(manifest: ManifestDto, holdings: Holding[]): Promise<SectionPlan[]> {
    const plans: SectionPlan[] = [];
    for (const holding of holdings) plans.push(await this.planSection(holding, manifest[holding.type.key]));
    const items = plans.flatMap((plan) => plan.items);
    for (const holding of holdings) this.errors.push(...referenceErrors(holding, items, this.outlook));
    if (this.errors.length > 0) throw refusal(this.errors);
    return plans;
  }

  private async planSection(holding: Holding, entries: Json[] | undefined): Promise<SectionPlan> {
    const { section, stored } = holding;
    const { key, resource } = holding.type;
    const plan: SectionPlan = { section, items: [], writes: { remove: [], update: [], create: [] } };
    const unnamed = new Map(stored.map((each) => [section.nameOf(each), each]));
    const named = new Set<string>();
    for (const [index, entry] of (entries ?? []).entries()) {
      if (this.errors.length >= MAX_ERRORS) throw refusal(this.errors);
      const path = pathTo(key, index);
      const name = nameIn(entry);
      const label = name ? `${resource} ${quoteName(name)}` : path;
      if (name && named.has(name)) {
        this.errors.push({ path: `${path}.name`, message: `${label} is given twice; rename or remove one` });
      }
      try {
        await this.planEntry(holding, plan, { entry, path, name }, unnamed.get(name));
      } catch (error) {
        this.outlook.markBroken(resource, name);
        this.errors.push(...entryErrors(error, path, label));
      }
      named.add(name);
      unnamed.delete(name);
      // A long manifest must not hold up other requests.
      await nextTurn();
    }
    this.checkLookalikes(plan.items, [...unnamed.keys()]);
    for (const [name, each] of unnamed) {
      if (entries && this.prune) {
        plan.writes.remove.push(each);
        plan.items.push({ resource, name, action: 'delete', id: each.id, path: null, changes: [], warnings: [] });
      } else this.outlook.keep(resource, name, section.view(each).clear);
    }
    for (const message of section.conflicts?.(this.outlook) ?? []) this.errors.push({ path: key, message });
    const count = this.outlook.count(resource);
    if (count > section.limit && plan.writes.create.length > 0) {
      const message = `a tenant may have ${section.limit} ${key}, and this would make ${count}; remove or prune some`;
      this.errors.push({ path: key, message });
    }
    return plan;
  }

  private async planEntry(
    { type: { resource, shape }, section }: Holding,
    { items, writes }: SectionPlan,
    { entry, path, name }: { entry: Json; path: string; name: string },
    stored?: { id: string },
  ): Promise<void> {
    if (entry.kind !== 'object') throw new Problem('invalid_request', 'must have fields, such as name and kind');
    const {
      wanted,
      view,
      warnings = [],
      reportsTo,
    } = await section.check(parseShape(shape, entry), stored, this.outlook);
    this.outlook.keep(resource, name, view.clear);
    const changes = stored ? fieldChanges(section.view(stored), view) : [];
    let action: PlanItemDto['action'] = 'unchanged';
    if (!stored) {
      action = 'create';
      writes.create.push(wanted);
    } else if (changes.length > 0) {
      action = 'update';
      writes.update.push({ stored, wanted });
    }
    items.push({ resource, name, action, id: stored?.id ?? null, path, changes, warnings, reportsTo });
  }

  /** An editor may change a name in ways that nobody sees. That must not double a hook, or prune the real one. */
  private checkLookalikes(items: PlanItemDto[], unnamed: string[]): void {
    const byLook = new Map(unnamed.map((name) => [lookOf(name), name]));
    for (const { resource, name, action, path } of items) {
      const twin = action === 'create' ? byLook.get(lookOf(name)) : undefined;
      if (twin === undefined) continue;
      this.errors.push({
        path: `${path}.name`,
        message: `${resource} ${quoteName(name)} differs from the existing ${quoteName(twin)} only in its spaces or how its letters are encoded; copy the name from an export`,
      });
    }
  }
}

/** Read apart from the rest, so that an entry with a mistake still counts as naming its thing. */
function nameIn(entry: Json): string {
  const name = entry.get('name')?.value;
  return typeof name === 'string' ? name.trim() : '';
}

function lookOf(name: string): string {
  return name
    .normalize()
    .replaceAll(/\p{Cf}/gu, '')
    .replaceAll(/\s/g, ' ');
}

function entryErrors(error: unknown, entryPath: string, label: string): FieldError[] {
  if (error instanceof BrokenReference) return [];
  if (!(error instanceof Problem) || error.status >= 429) throw error;
  return (error.errors ?? [{ path: '', message: error.message }]).map(({ path, message }) => ({
    path: path === '' || path.startsWith('[') ? entryPath + path : `${entryPath}.${path}`,
    message: `${label}: ${message}`,
  }));
}

function refusal(errors: FieldError[]): Problem {
  const messages = errors.slice(0, ERRORS_IN_DETAIL).map(({ message }) => message);
  if (errors.length > messages.length) messages.push('errors lists more');
  return new Problem('invalid_request', messages.join('; '), { errors: errors.slice(0, MAX_ERRORS) });
}

import type { Shape } from '#contracts';
import type { Transaction } from '#platform';
import type { ConfigTransaction } from '../tenancy/index.js';
import type { Outlook } from './outlook.js';

/** A thing with every default filled in, for comparing: as it is, and with its secrets hidden. */
export interface View {
  clear: object;
  shown: object;
}

/** What an entry of the manifest comes to, once checked. */
export interface Checked<Wanted> {
  wanted: Wanted;
  view: View;
  warnings?: string[];
  /** As in the plan. */
  reportsTo?: string;
}

export interface Writes<Stored, Wanted> {
  remove: Stored[];
  update: { stored: Stored; wanted: Wanted }[];
  create: Wanted[];
}

export interface Created {
  id: string;
  secret?: string;
  reportsTo?: string;
}

/** One list of a manifest. The planner does the matching, limits, errors and plan; a section knows its resource. */
export interface Section<
  Entry extends object = object,
  Stored extends { id: string } = { id: string },
  Wanted = unknown,
> {
  /** How many a tenant may have. */
  readonly limit: number;
  /** Oldest first. */
  load(transaction: Transaction, tenantId: string): Promise<Stored[]>;
  nameOf(stored: Stored): string;
  view(stored: Stored): View;
  /** The shortest entry that would leave it as it is, with no secret. */
  export(stored: Stored): object;
  /** Throws a Problem whose paths start at the entry. No transaction is open, so it may be slow. */
  check(entry: Entry, stored: Stored | undefined, outlook: Outlook): Checked<Wanted> | Promise<Checked<Wanted>>;
  /** Why some of its things cannot stand together, once all are in the outlook. */
  conflicts?(outlook: Outlook): string[];
  /** Returns what it made, in the order of `create`. */
  write(transaction: ConfigTransaction, tenantId: string, writes: Writes<Stored, Wanted>): Promise<Created[]>;
  committed?(tenantId: string, writes: Writes<Stored, Wanted>): Promise<void>;
}

export interface SectionClass {
  new (...dependencies: never[]): Section;
  /** Its field in the manifest. */
  readonly key: string;
  /** One of its things, as notices and messages call it. */
  readonly resource: string;
  /** Of one entry: the body that makes one. */
  readonly shape: Shape<object>;
}

/** What a tenant has of one section. */
export interface Holding {
  type: SectionClass;
  section: Section;
  stored: { id: string }[];
}

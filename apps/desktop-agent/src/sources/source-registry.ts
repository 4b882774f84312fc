import { DEVICE_LIMITS, errorMessage, closestMatch, type SourceReport } from '#contracts';
import { CommandError } from '#contracts/command';
import type { Machine } from '../machine.js';
import { ActiveSource } from './active-source.js';
import type { SourceKind } from './source.js';

const MAX_ID = 1024;

/** The sources that the user has connected. */
export class SourceRegistry {
  private readonly active = new Map<string, ActiveSource>();
  private isPaused = false;
  private isClosed = false;

  constructor(
    private readonly kinds: readonly SourceKind[],
    private readonly machine: Machine,
    private readonly changed: (report: SourceReport, previous: SourceReport) => void,
  ) {}

  /** During a pause, every source is reported as `disconnected`. */
  reports(): SourceReport[] {
    return [...this.active.values()].map((source) => this.reportOf(source));
  }

  async connect(typed: string): Promise<SourceReport> {
    const { kind, target } = this.parse(typed);
    if (kind.target && target === '') throw new CommandError(`${kind.name} needs a target: write ${usageOf(kind)}`);
    const resolved = await this.resolve(kind, target);
    const id = kind.target ? `${kind.name}:${resolved}` : kind.name;
    const source = this.active.get(id) ?? this.add(id, kind, resolved);
    if (!this.isPaused || kind.target?.isEphemeral) await source.start();
    return this.reportOf(source);
  }

  /** Takes a source's id, any text that would connect it, or a kind's name for all of that kind. Returns their ids. */
  async disconnect(typed: string): Promise<string[]> {
    const { kind, target } = this.parse(typed);
    const ofKind = [...this.active.values()].filter((source) => source.kind === kind);
    let found = ofKind.filter(({ id }) => target === '' || id === `${kind.name}:${target}`);
    if (found.length === 0 && ofKind.length > 0) {
      const resolved = await this.resolve(kind, target).catch(() => undefined);
      found = ofKind.filter(({ id }) => id === `${kind.name}:${resolved}`);
    }
    if (found.length === 0) {
      throw new CommandError(`${typed} is not shared. Shared now: ${[...this.active.keys()].join(', ') || 'nothing'}`);
    }
    for (const source of found) this.remove(source);
    return found.map(({ id }) => id);
  }

  /** The sources stop watching, so that what happens during a pause is not reported after it. */
  pause(): void {
    this.isPaused = true;
    for (const source of this.active.values()) if (!source.kind.target?.isEphemeral) source.stop();
  }

  async resume(): Promise<void> {
    this.isPaused = false;
    const stopped = [...this.active.values()].filter(({ report }) => report.state === 'disconnected');
    await Promise.all(stopped.map((source) => source.start()));
  }

  close(): void {
    this.isClosed = true;
    for (const source of this.active.values()) this.remove(source);
  }

  private add(id: string, kind: SourceKind, target: string): ActiveSource {
    if (this.isClosed) throw new CommandError('the desktop agent has stopped');
    if (id.length > MAX_ID) throw new CommandError(`a source's name may have at most ${MAX_ID} characters`);
    if (this.active.size >= DEVICE_LIMITS.sources) {
      throw new CommandError(`at most ${DEVICE_LIMITS.sources} sources can be shared at once; unwatch one`);
    }
    const source: ActiveSource = new ActiveSource(id, kind, target, {
      machine: this.machine,
      changed: (previous) => this.changed(this.reportOf(source), previous),
      ended: () => this.remove(source),
    });
    this.active.set(id, source);
    return source;
  }

  private remove(source: ActiveSource): void {
    this.active.delete(source.id);
    source.stop();
  }

  private reportOf({ id, report }: ActiveSource): SourceReport {
    return this.isPaused ? { id, state: 'disconnected' } : report;
  }

  private parse(typed: string): { kind: SourceKind; target: string } {
    const [, word = '', target = ''] = /^([^:：]*)[:：]?(.*)$/s.exec(typed)!;
    const name = word.normalize('NFKC').trim().toLowerCase();
    const kind = this.kinds.find((each) => each.name === name);
    if (!kind) {
      const near = closestMatch(
        name,
        this.kinds.map((each) => each.name),
      );
      const advice = near ? `did you mean "${near}"?` : `give one of ${this.kinds.map(usageOf).join(', ')}`;
      throw new CommandError(`there is no source "${word}"; ${advice}`);
    }
    if (!kind.target && target.trim() !== '') throw new CommandError(`${name} takes no target: write only ${name}`);
    return { kind, target: target.trim() };
  }

  private async resolve(kind: SourceKind, target: string): Promise<string> {
    try {
      return (await kind.target?.resolve(target, this.machine)) ?? '';
    } catch (error) {
      throw new CommandError(errorMessage(error));
    }
  }
}

function usageOf({ name, target }: SourceKind): string {
  return target ? `${name}:<${target.placeholder}>` : name;
}

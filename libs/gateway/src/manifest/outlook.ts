/** An entry names one whose own errors are reported, so nothing useful can be said of it yet. */
export class BrokenReference extends Error {}

const BROKEN = Symbol('broken');

/** A tenant's things as they will be once the manifest is applied, in the sections planned so far. */
export class Outlook {
  private readonly resources = new Map<string, Map<string, object | typeof BROKEN>>();

  constructor(readonly tenantId: string) {}

  /** The `clear` view of the thing with that name. */
  find(resource: string, name: string): object | undefined {
    const thing = this.of(resource).get(name);
    if (thing === BROKEN) throw new BrokenReference();
    return thing;
  }

  all(resource: string): [name: string, clear: object][] {
    return [...this.of(resource)].filter((pair): pair is [string, object] => pair[1] !== BROKEN);
  }

  count(resource: string): number {
    return this.of(resource).size;
  }

  keep(resource: string, name: string, clear: object): void {
    this.of(resource).set(name, clear);
  }

  markBroken(resource: string, name: string): void {
    this.of(resource).set(name, BROKEN);
  }

  private of(resource: string): Map<string, object | typeof BROKEN> {
    let things = this.resources.get(resource);
    if (!things) this.resources.set(resource, (things = new Map()));
    return things;
  }
}

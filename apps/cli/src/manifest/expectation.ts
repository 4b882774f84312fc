export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

type Schemas = Record<string, Schema>;

/**
 * What the server wants at one place in a manifest. YAML cannot tell whether 007 or `no` is text, so the server's
 * own OpenAPI document decides, and a new kind or section needs no change here.
 */
export class Expectation {
  static readonly ANYTHING = new Expectation({}, []);

  private constructor(
    private readonly schemas: Schemas,
    private readonly choices: Schema[],
  ) {}

  static ofManifest(schemas: Schemas): Expectation {
    return new Expectation(schemas, []).of([schemas.Manifest]);
  }

  allows(type: string): boolean {
    return this.choices.some((choice) => [choice.type].flat().includes(type));
  }

  item(): Expectation {
    return this.of(this.choices.map(({ items }) => items));
  }

  /** The choices for a `config` are listed in the order of the values of the `kind` beside it. */
  member(name: string, kind?: string): Expectation {
    return this.of(
      this.choices.map(({ properties = {}, additionalProperties }) => {
        if (!Object.hasOwn(properties, name))
          return typeof additionalProperties === 'object' ? additionalProperties : {};
        const kinds = name === 'config' ? properties.kind?.enum : undefined;
        return (kinds && properties.config?.anyOf?.[kinds.indexOf(kind)]) ?? properties[name];
      }),
    );
  }

  private of(schemas: (Schema | undefined)[]): Expectation {
    return new Expectation(
      this.schemas,
      schemas.flatMap((schema) => this.flatten(schema)),
    );
  }

  private flatten(schema?: Schema): Schema[] {
    if (!schema) return [];
    if (schema.$ref) return this.flatten(this.schemas[schema.$ref.slice(schema.$ref.lastIndexOf('/') + 1)]);
    return (schema.anyOf ?? schema.oneOf)?.flatMap((choice) => this.flatten(choice)) ?? [schema];
  }
}

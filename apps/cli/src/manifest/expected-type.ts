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
 * The type that the server expects at one path in a manifest. YAML cannot tell whether 007 or `no` is text, so the
 * server's
 * own OpenAPI document decides, and a new kind or section needs no change here.
 */
export class ExpectedType {
  static readonly ANY = new ExpectedType({}, []);

  private constructor(
    private readonly schemas: Schemas,
    private readonly choices: Schema[],
  ) {}

  static ofManifest(schemas: Schemas): ExpectedType {
    return new ExpectedType(schemas, []).withChoices([schemas.Manifest]);
  }

  allows(type: string): boolean {
    return this.choices.some((choice) => [choice.type].flat().includes(type));
  }

  item(): ExpectedType {
    return this.withChoices(this.choices.map(({ items }) => items));
  }

  /** The choices for a `config` are listed in the order of the values of the `kind` beside it. */
  member(name: string, kind?: string): ExpectedType {
    return this.withChoices(
      this.choices.map(({ properties = {}, additionalProperties }) => {
        if (!Object.hasOwn(properties, name))
          return typeof additionalProperties === 'object' ? additionalProperties : {};
        const kinds = name === 'config' ? properties.kind?.enum : undefined;
        return (kinds && properties.config?.anyOf?.[kinds.indexOf(kind)]) ?? properties[name];
      }),
    );
  }

  private withChoices(schemas: (Schema | undefined)[]): ExpectedType {
    return new ExpectedType(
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

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const GROUPED_DIGITS = /^\d+(?:_\d+)+$/;
const TRUE = /^(?:true|yes|on)$/i;
const FALSE = /^(?:false|no|off)$/i;

/** Converts a YAML scalar to JSON of the expected type. `parsedAs` is the type that YAML itself gave it. */
export function scalarJson(text: string, parsedAs: string, expected: ExpectedType): string {
  const quoted = JSON.stringify(text);
  if (expected.allows('string')) return quoted;
  const word = text.trim();
  if (expected.allows('boolean')) return TRUE.test(word) || FALSE.test(word) ? String(TRUE.test(word)) : quoted;
  if (expected.allows('integer') || expected.allows('number')) {
    const digits = GROUPED_DIGITS.test(word) ? word.replaceAll('_', '') : word;
    return toJsonNumber(digits.replace(/^\+/, '').replace(/^(-?)0+(?=\d)/, '$1')) ?? quoted;
  }
  if (parsedAs === 'boolean') return String(TRUE.test(word));
  // In free-form data, 007, +4420 and 0x1F stay text: as numbers they would lose what was written.
  return (parsedAs === 'number' ? toJsonNumber(word) : undefined) ?? quoted;
}

function toJsonNumber(text: string): string | undefined {
  const number = text.replace(/^(-?)\./, (_, sign: string) => `${sign}0.`);
  return JSON_NUMBER.test(number) ? number : undefined;
}

import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { RE2JS } from 're2js';
import { errorMessage } from '#contracts';
import { checkPatternWeight } from '#hooks';
import type { JsonSchema } from '#llm';
import { runWithTimeLimit } from '../time-limit.js';

const MAX_PATTERN_LENGTH = 1000;
const MAX_ERRORS = 5;
const MAX_ERROR_LENGTH = 300;

const LENIENT: Options = { strict: false, logger: false };
const CURRENT = { Compiler: Ajv2020, metaValidator: new Ajv2020(LENIENT) };
const DRAFT_7 = { Compiler: Ajv, metaValidator: new Ajv(LENIENT) };
// Each compiles its meta-schema on first use. Do that now, where no time limit can interrupt it.
for (const { metaValidator } of [CURRENT, DRAFT_7]) void metaValidator.validateSchema({});

/** Says what is wrong with a value, if anything. */
export type Validator = (value: unknown) => string | undefined;

/** Throws an Error that says why the schema cannot be used. Nothing is fetched, so a `$ref` must point inside it. */
export function compileValidator(given: JsonSchema, limitMs: number): Validator {
  // With `$async`, ajv would answer with a promise.
  const { $schema, $async: _, ...schema } = given;
  const isOld = typeof $schema === 'string' && /draft-0\d/.test($schema);
  const preferred = isOld ? DRAFT_7 : CURRENT;
  const validate = runWithTimeLimit(limitMs, (): ValidateFunction => {
    const dialect = [preferred, DRAFT_7].find(({ metaValidator }) => metaValidator.validateSchema(schema) === true);
    if (!dialect) throw new Error(formatErrors(preferred.metaValidator.errors?.slice(0, 1)));
    // An instance of its own, since each remembers every `$id` that it has seen.
    const ajv = new dialect.Compiler({
      ...LENIENT,
      meta: false,
      validateSchema: false,
      allErrors: true,
      ownProperties: true,
      inlineRefs: false,
      multipleOfPrecision: 9,
      code: { optimize: false, regExp: Object.assign(linearPattern, { code: 're2js' }) },
    });
    formats.default(ajv, { keywords: false });
    return ajv.compile(schema);
  });
  return (value) => (validate(value) ? undefined : formatErrors(validate.errors));
}

/** ajv tells patterns apart by `toString`. */
function linearPattern(source: string): { test(text: string): boolean; toString(): string } {
  if (source.length > MAX_PATTERN_LENGTH) throw new Error(`a pattern is longer than ${MAX_PATTERN_LENGTH} characters`);
  const translated = RE2JS.translateRegExp(source);
  const weight = checkPatternWeight(translated);
  try {
    compileShared(translated, weight);
    return { test: (text) => compileShared(translated, weight).matcher(text).find(), toString: () => source };
  } catch (error) {
    throw new Error(
      `the pattern ${JSON.stringify(source)} is not RE2, which has no lookaround or backreferences (${errorMessage(error)})`,
      { cause: error },
    );
  }
}

const MAX_SHARED_WEIGHT = 100_000;
const shared = new Map<string, RE2JS>();
let sharedWeight = 0;

/** A short pattern can compile to megabytes, so validators, which are cached by their length, do not hold theirs. */
function compileShared(source: string, weight: number): RE2JS {
  let pattern = shared.get(source);
  if (pattern) return pattern;
  if ((sharedWeight += weight) > MAX_SHARED_WEIGHT) {
    shared.clear();
    sharedWeight = weight;
  }
  shared.set(source, (pattern = RE2JS.compile(source)));
  return pattern;
}

function formatErrors(errors: ErrorObject[] | null | undefined): string {
  return (errors ?? [])
    .slice(0, MAX_ERRORS)
    .map(({ instancePath, message, params }) => {
      const detail: unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues;
      const fault = `${instancePath.slice(1).replaceAll('/', '.')} ${message}`.trim();
      return (detail === undefined ? fault : `${fault}: ${JSON.stringify(detail)}`).slice(0, MAX_ERROR_LENGTH);
    })
    .join('; ');
}

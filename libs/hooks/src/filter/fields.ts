import { BUILT_IN_TYPES, isMisspelling, isNotice, isTypeName, nearest, quoteName } from '#contracts';
import { compilePatterns } from '../patterns.js';
import { DATA, ENVELOPE, type Fields, FREE, METADATA_KEYS, OTHER_NAMES, PLAIN, TOOL_RESULT } from './known-fields.js';
import { type Path, pathsIn, testsOn, textsIn } from './reads.js';
import { parseFilter } from './syntax.js';

/** A mistake in a filter. One that is not `certain` may be meant, for events of the tenant's own. */
export interface Slip {
  message: string;
  certain: boolean;
}

/** The fields that a filter reads and that events of these types do not have. It must be one that compiles. */
export function fieldSlips(source: string, events: readonly string[]): Slip[] {
  const expr = parseFilter(source);
  return pathSlips('filter', pathsIn(expr), events, testsOn(expr, 'type').flatMap(textsIn));
}

/** `reader` is the hook's field that names these paths, and `typesNamed` the types to which it narrows `*`. */
export function pathSlips(reader: string, paths: Path[], events: readonly string[], typesNamed: string[] = []): Slip[] {
  const subscribes = compilePatterns(events);
  const data = Object.assign({}, ...[...DATA].map(([type, fields]) => subscribes(type) && fields)) as Fields;
  const takesOwnTypes = (events.includes('*') ? [...events, ...typesNamed] : events).some(isOwnType);
  const takesAnyType = events.includes('*') && !typesNamed.some(isTypeName);

  const slipIn = (path: Path): Slip | undefined => {
    if (path[0] === 'metadata') return slipOf(metadataFault(path), false);
    if (path[0] !== 'data') return slipOf(faultIn(path, ENVELOPE, true), true);
    // Any event might have a `Role`, but a `toolname` is meant for tool events.
    const certain = !takesOwnTypes && (!takesAnyType || /^tool./i.test(path[1] ?? ''));
    const slip = slipOf(resultFault(path, data) ?? faultIn(path, { data }, false), certain);
    return slip ?? (takesOwnTypes || takesAnyType ? undefined : slipOf(otherNameFault(path, data), false));
  };
  const slips = paths.flatMap((path) => slipIn(path) ?? []);
  const distinct = new Map(slips.map((slip) => [slip.message, slip]));
  return [...distinct.values()].map((slip) => ({ ...slip, message: `${reader} reads ${slip.message}` }));
}

function slipOf(fault: string | undefined, certain: boolean): Slip | undefined {
  return fault === undefined ? undefined : { message: fault, certain };
}

function isOwnType(pattern: string): boolean {
  // A filter names a group of types by their start, as in type.startsWith("tool.").
  const takes = compilePatterns([pattern.replace(/\.$/, '.*')]);
  return !isNotice(pattern) && !BUILT_IN_TYPES.some(takes);
}

/** `closed`: nobody can add a field, so any unknown one is a fault, and not only a misspelt one. */
function faultIn(path: Path, root: Fields, closed: boolean): string | undefined {
  let fields: Fields[string] = root;
  for (const [depth, key] of path.entries()) {
    if (fields === FREE) return undefined;
    const [read, owner] = [shown(path.slice(0, depth + 1)), shown(path.slice(0, depth))];
    if (fields === PLAIN)
      return `${read}, but ${owner} has no fields${key === 'length' ? `; write size(${owner})` : ''}`;
    if (Object.hasOwn(fields, key)) {
      fields = fields[key] as Fields[string];
      continue;
    }
    // The name of a type, such as `string`, or a part of the event that has no fields to get wrong.
    if (depth === 0) return undefined;
    const names = Object.keys(fields);
    const meant = closed ? nearest(key, names) : names.find((name) => isMisspelling(key, name));
    if (meant) return `${read}, which these events do not have; did you mean ${owner}.${meant}?`;
    return closed ? `${read}, which no event has; ${owner} has ${names.join(', ')}` : undefined;
  }
  return undefined;
}

function resultFault([, key = '']: Path, data: Fields): string | undefined {
  if (!data.toolName) return undefined;
  // Claude Code's name for it, which its adapter replaces.
  if (key === 'tool_response') return 'data.tool_response, which tool.post_execute has as data.toolOutput';
  const meant = Object.keys(TOOL_RESULT).find((name) => key === name || isMisspelling(key, name));
  return meant && !data[meant] ? `${shown(['data', key])}, but only tool.post_execute has data.${meant}` : undefined;
}

function otherNameFault([, key = '']: Path, data: Fields): string | undefined {
  if (Object.hasOwn(data, key)) return undefined;
  const meant = Object.keys(data).find((name) => OTHER_NAMES[name]?.includes(key));
  return meant && `data.${key}, which Hookline's own events do not have; did you mean data.${meant}?`;
}

function metadataFault([, key = '']: Path): string | undefined {
  const meant = METADATA_KEYS.find((name) => name !== key && name.toLowerCase() === key.toLowerCase());
  return meant && `metadata.${key}; did you mean metadata.${meant}?`;
}

function shown([variable = '', ...keys]: Path): string {
  return variable + keys.map((key) => (/^\w{1,60}$/.test(key) ? `.${key}` : `[${quoteName(key)}]`)).join('');
}

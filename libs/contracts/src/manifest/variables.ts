export type ManifestPath = readonly (string | number)[];
export type Environment = Readonly<Record<string, string | undefined>>;

const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\})?/g;
const CODE_FIELDS: unknown[] = ['source', 'transform'];

/** In a script, `${…}` belongs to JavaScript. The path starts at the section, as in hooks, 0, config, source. */
export function isScriptField(steps: ManifestPath): boolean {
  return steps[2] === 'config' && CODE_FIELDS.includes(steps[3]);
}

export interface Expansion {
  text: string;
  /** Some of the text came from the environment, so it may be a secret. */
  fromEnvironment: boolean;
  faults: string[];
}

/** Replaces `${NAME}` and `${NAME:-default}`, once: what a variable holds is never read for more. */
export function expandVariables(template: string, env: Environment): Expansion {
  const faults: string[] = [];
  let fromEnvironment = false;
  const text = template.replaceAll(REFERENCE, (match, name?: string, fallback?: string) => {
    if (match === '$${') return '${';
    if (name === undefined) {
      faults.push('write a variable as ${NAME} or ${NAME:-default}; for the characters ${ themselves, write $${');
      return match;
    }
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value) {
      fromEnvironment = true;
      return value;
    }
    // A build server gives an empty value for a secret that it lacks, and that must not wipe a stored key.
    if (fallback === undefined) {
      const state = value === undefined ? 'is not set' : 'is empty';
      faults.push(`the variable ${name} ${state}; set it, or give a default as in \${${name}:-default}`);
    }
    return fallback ?? '';
  });
  return { text, fromEnvironment, faults };
}

export function escapeVariables(text: string): string {
  return text.replaceAll('${', () => '$${');
}

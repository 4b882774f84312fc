/** The environment for child processes, without Hookline's own variables or any that holds a copy of their keys. */
export function childEnvironment(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const isOurs = (name: string): boolean => /^HOOKLINE_/i.test(name);
  const entries = Object.entries(env);
  const keys = entries.flatMap(([name, value = '']) =>
    isOurs(name) && /KEY|TOKEN|SECRET|PASSWORD/i.test(name) && value.length >= 16 ? [value] : [],
  );
  return Object.fromEntries(
    entries.filter(([name, value]) => !isOurs(name) && !keys.some((key) => value?.includes(key))),
  );
}

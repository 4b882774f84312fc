/** Something that keeps hooks from applying, or that may. */
export interface Fault {
  /** A problem fails the command. */
  status: 'warning' | 'problem';
  detail: string;
  advice: string;
}

export const guardOff = (detail: string, advice: string): Fault => ({ status: 'problem', detail, advice });
export const doubt = (detail: string, advice: string): Fault => ({ status: 'warning', detail, advice });

/** Where a coding agent would be started. */
export interface Project {
  dir: string;
  env: NodeJS.ProcessEnv;
}

export interface InstalledProgram {
  file: string;
  /** Unset if it did not say. */
  version?: string;
}

/** The versions of one major release that the checks in test/real have passed with. */
export interface TestedRange {
  oldest: string;
  newest: string;
}

export interface Inspection {
  faults: Fault[];
  /** Whether the program itself showed that it loads the hooks. */
  isConfirmed: boolean;
  /** Where it sends its events. */
  urls: string[];
  /** The key that it would send, which may come from its own settings. */
  key?: string;
}

/** What `setup` and `doctor` need to know about one coding agent. */
export interface CodingAgent {
  /** As `hookline setup` takes it. */
  name: string;
  title: string;
  /** Its names on PATH. */
  commands: string[];
  /** The first version that can be guarded, what older ones lack, and how to upgrade. */
  minimum: { version: string; lack: string; advice: string };
  tested: TestedRange[];
  /** Whether the project has Hookline's hooks, even if they do not work. */
  isSetUp(project: Project): boolean;
  inspect(project: Project, program: InstalledProgram | undefined): Promise<Inspection>;
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

export function majorOf(version: string): number {
  return Number.parseInt(version);
}

/** As both programs read a switch. */
export function isSwitchedOn(value: unknown): boolean {
  return /^(1|true|yes|on)$/i.test(String(value).trim());
}

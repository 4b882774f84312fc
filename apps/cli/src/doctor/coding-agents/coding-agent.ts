import type { Finding } from '../finding.js';

/** Where a coding agent would be started. */
export interface Project {
  dir: string;
  env: NodeJS.ProcessEnv;
}

export interface InstalledProgram {
  file: string;
  /** Unset if `--version` printed none. */
  version?: string;
}

/** The versions of one major release that the checks in test/real have passed with. */
export interface TestedRange {
  oldest: string;
  newest: string;
}

export interface Inspection {
  /** What keeps Hookline's hooks from running (a problem), or might (a warning). */
  findings: Finding[];
  /** Set if the program will run the hooks only once the user has told it to trust the folder. */
  untrusted?: Finding;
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
  /** The first version that can be guarded, and what older ones lack, where that is known. */
  minimum?: { version: string; shortcoming: string };
  upgradeAdvice: string;
  tested: TestedRange[];
  /** Whether the project has Hookline's hooks, even if they do not work. */
  isSetUp(project: Project): boolean;
  inspect(project: Project, program: InstalledProgram | undefined): Promise<Inspection>;
  /** For a program that must be told to trust each hook. Setup calls it, and prints what it did. */
  trustHooks?(project: Project, program: InstalledProgram): Promise<Finding[]>;
}

export function majorVersion(version: string): number {
  return Number.parseInt(version);
}

/** Reads a boolean environment variable the way Claude Code and OpenCode do. */
export function isSwitchedOn(value: unknown): boolean {
  return /^(1|true|yes|on)$/i.test(String(value).trim());
}

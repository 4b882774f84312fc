import { Json, oneLine } from '#contracts';
import type { Schemas } from '#sdk';
import type { ApiOptions } from '../api/api-command.js';
import { Api } from '../api/api.js';
import { Failure } from '../api/failure.js';
import { jsonArgument } from '../api/json-argument.js';
import { counted, type JsonOption, note, print, printJson, printTable } from '../api/output.js';
import { backlogsByHook, findHook, listAll, queueAll } from './lists.js';

export interface HookOptions extends ApiOptions, JsonOption {
  type?: string;
  data?: string;
  metadata?: string;
  overlap?: number;
  since?: string;
  until?: string;
  session?: string;
  yes?: boolean;
}

type Hook = Schemas['Hook'];

interface Subject {
  api: Api;
  hook: Json;
  name: string;
  path: string;
  options: HookOptions;
  /** Prints the answer, or for a person the sentence. */
  say: (answer: unknown, sentence: string) => void;
}

export async function list(options: HookOptions): Promise<void> {
  const api = new Api(options);
  const [{ items }, backlogs] = await Promise.all([listAll(api, '/v1/hooks'), backlogsByHook(api)]);
  const pending = (hook: Json): number => backlogs.get(hook.get('id')!.value as string)?.pending ?? 0;
  if (options.json) return items.forEach((hook) => printJson(hook.with('pending', Json.of(pending(hook)))));
  if (items.length === 0) return note('There are no hooks yet. Add one in the dashboard, or with hookline apply.');
  const rows = items.map((json) => {
    const hook = json.value as Hook;
    const { name, kind, mode, events, health } = hook;
    return [
      name,
      kind,
      mode,
      stateOf(hook),
      health.status,
      pending(json),
      oneLine(events.join(','), 30),
      oneLine(troubleOf(hook) ?? '', 80),
    ];
  });
  rows.sort(([a], [b]) => String(a).localeCompare(String(b), 'en'));
  printTable([['NAME', 'KIND', 'MODE', 'STATE', 'HEALTH', 'PENDING', 'EVENTS', 'TROUBLE'], ...rows]);
}

function stateOf({ enabled, paused, shadow }: Hook): string {
  if (!enabled) return 'disabled';
  return paused ? 'paused' : shadow ? 'shadow' : 'on';
}

function troubleOf({ disabledReason, health, warnings }: Hook): string | null {
  return disabledReason ?? (health.failingSince ? health.lastError : (health.filterError ?? warnings?.[0] ?? null));
}

function change(fields: Partial<Hook>, done: string): (subject: Subject) => Promise<void> {
  return async ({ api, name, path, say }) => say(await api.call('PATCH', path, { body: fields }), `${done} ${name}.`);
}

export const ACTIONS = {
  async show({ hook, options }: Subject): Promise<void> {
    if (options.json) return printJson(hook);
    const fields = [
      ...hook.without('health').members()!,
      ...[...hook.get('health')!.members()!].map(([field, value]) => [`health.${field}`, value] as const),
    ];
    printTable(
      fields.map(([field, json]) => [
        field,
        json.kind === 'string' || json.kind === 'null' ? (json.value as string | null) : json.minified(),
      ]),
    );
  },

  async test({ api, name, path, options, say }: Subject): Promise<void> {
    const result = await api.call('POST', `${path}/test`, {
      body: {
        type: options.type,
        sessionKey: options.session,
        data: jsonArgument('--data', options.data),
        metadata: jsonArgument('--metadata', options.metadata),
      },
    });
    const {
      ok,
      mismatch,
      statusCode,
      durationMs,
      error,
      response,
      answer,
      logs = [],
    } = result.value as Schemas['TestResult'];
    if (mismatch && mismatch === error) {
      say(result, `Not called: ${oneLine(mismatch, 2000)}.`);
      throw new Failure(`${name} would not get this event`);
    }
    const said = answer ? result.get('answer')!.minified() : response;
    const outcome = ok ? (mismatch ? 'Answered' : 'Passed') : 'Failed';
    const lines = [
      `${outcome} in ${durationMs} ms${statusCode ? `, with status ${statusCode}` : ''}.`,
      ...(mismatch ? [`Note: ${mismatch}.`] : []),
      ...(said ? [said] : []),
      ...logs,
    ];
    say(result, lines.map((line) => oneLine(line, 2000)).join('\n  '));
    if (!ok) throw new Failure(`${name}: ${oneLine(error ?? 'the test failed')}`);
  },

  pause: change({ paused: true }, 'Paused'),
  resume: change({ paused: false }, 'Resumed'),
  disable: change({ enabled: false }, 'Disabled'),
  enable: change({ enabled: true }, 'Enabled'),

  async rotate({ api, path, options, say }: Subject): Promise<void> {
    const overlapMs = options.overlap === undefined ? undefined : Math.round(options.overlap);
    const answer = await api.call('POST', `${path}/rotate-secret`, { body: { overlapMs } });
    const rotated = answer.value as Schemas['RotatedSecret'];
    say(rotated, rotated.secret);
    if (!options.json) note(`It is shown only now. The old secret also signs until ${rotated.previousExpiresAt}.`);
  },

  async replay({ api, name, path, options: { since, until, type, session }, say }: Subject): Promise<void> {
    const total = await queueAll(api, `${path}/replay`, { since, until, type, sessionKey: session });
    say(total, `Queued ${counted(total.queued, 'delivery', 'deliveries')} for ${name}.`);
  },

  async delete({ api, hook, name, path, options, say }: Subject): Promise<void> {
    if (!options.yes)
      throw new Failure(`this deletes ${name} and cancels its waiting deliveries; add --yes to do that`);
    await api.call('DELETE', path);
    say({ id: hook.get('id'), deleted: true }, `Deleted ${name}.`);
  },
};

export async function act(action: keyof typeof ACTIONS, nameOrId: string, options: HookOptions): Promise<void> {
  const api = new Api(options);
  const hook = await findHook(api, nameOrId);
  const { id, name } = hook.value as Hook;
  const say: Subject['say'] = (answer, sentence) => (options.json ? printJson(answer) : print(sentence));
  await ACTIONS[action]({ api, hook, name: `"${oneLine(name)}"`, path: `/v1/hooks/${id}`, options, say });
}

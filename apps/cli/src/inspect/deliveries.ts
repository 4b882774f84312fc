import { oneLine } from '#contracts';
import type { Schemas } from '#sdk';
import type { ApiOptions } from '../api/api-command.js';
import { Api } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { counted, type JsonOption, note, print, printJson, printTable } from '../api/output.js';
import { findHook, listAll, queueAll } from './lists.js';

export interface DeliveryOptions extends ApiOptions, JsonOption {
  hook?: string;
  event?: string;
  status?: string;
  limit?: number;
  all?: boolean;
  since?: string;
  until?: string;
}

export async function list(options: DeliveryOptions): Promise<void> {
  const api = new Api(options);
  const { items, more } = await listAll(api, '/v1/deliveries', await selection(api, options), options.limit);
  if (options.json) items.forEach(printJson);
  else if (items.length === 0) note('No delivery matches.');
  else {
    const rows = items.map((json) => {
      const { id, createdAt, status, hookName, hookId, eventType, attemptCount, lastError } =
        json.value as Schemas['Delivery'];
      return [id, createdAt, status, hookName ?? hookId, eventType, attemptCount, oneLine(lastError ?? '', 80)];
    });
    printTable([['ID', 'CREATED', 'STATUS', 'HOOK', 'EVENT', 'ATTEMPTS', 'ERROR'], ...rows]);
  }
  if (more) note('There are older ones; raise --limit to see them.');
}

export async function show(id: string, options: DeliveryOptions): Promise<void> {
  const json = await new Api(options).call('GET', pathOf(id));
  if (options.json) return printJson(json);
  const delivery = json.value as Schemas['DeliveryDetail'];
  printTable([
    ['delivery', delivery.id],
    ['status', delivery.status],
    ['hook', `${delivery.hookId} ${delivery.hookName ?? '(deleted)'}`],
    ['event', `${delivery.eventId} ${delivery.eventType ?? ''}`],
    ['created', delivery.createdAt],
    ['next attempt', delivery.nextAttemptAt],
  ]);
  for (const { startedAt, durationMs, statusCode, error, response } of delivery.attempts) {
    print(`\n${startedAt}  ${oneLine(error ?? `delivered ${statusCode ?? ''}`)} (${durationMs} ms)`);
    if (response) print(`  ${oneLine(response, 500)}`);
  }
}

export async function retry(ids: string[], options: DeliveryOptions): Promise<void> {
  const { all, hook, event, status, since, until } = options;
  const matching = [all, hook, event, status, since, until].some((given) => given !== undefined);
  if (ids.length > 0 && matching) throw new Failure('give either ids, or options that select deliveries, not both');
  if (ids.length > 0) return each('retry', ids, options);
  if (!matching) throw new Failure('say which to retry: ids, --hook, --event, --since or --all');
  const api = new Api(options);
  const total = await queueAll(api, '/v1/deliveries/retry', {
    ...(await selection(api, options)),
    status: status ?? 'any',
    since: since ?? new Date(0).toISOString(),
    until,
  });
  if (options.json) return printJson(total);
  print(
    `Queued ${counted(total.queued, 'delivery', 'deliveries')}${total.skipped > 0 ? `, and passed over ${total.skipped}` : ''}.`,
  );
}

/** One that is refused does not stop the others. */
export async function each(action: 'retry' | 'cancel', ids: string[], options: DeliveryOptions): Promise<void> {
  const api = new Api(options);
  for (const id of ids) {
    try {
      const answer = await api.call('POST', `${pathOf(id)}/${action}`);
      if (options.json) printJson(answer);
      else print(`${action === 'retry' ? 'Queued' : 'Cancelled'} ${id}.`);
    } catch (error) {
      if (!(error instanceof Failure) || error.exitCode !== EXIT.refused) throw error;
      note(`hookline: ${id}: ${error.message}`);
      process.exitCode = EXIT.refused;
    }
  }
}

function pathOf(id: string): string {
  if (/^dlv_\w+$/.test(id.trim())) return `/v1/deliveries/${id.trim()}`;
  throw new Failure("a delivery's id starts with dlv_; hookline deliveries --event <id> lists those of an event");
}

async function selection(
  api: Api,
  { hook, event, status }: DeliveryOptions,
): Promise<Record<string, string | undefined>> {
  if (event?.trim() === '') throw new Failure("--event is empty; give an event's id");
  // A deleted hook's deliveries, and a channel's, have an id that is not in the list of hooks.
  const hookId =
    hook === undefined || /^hk_[0-9a-z]{26}$/.test(hook)
      ? hook
      : ((await findHook(api, hook)).get('id')!.value as string);
  return { hookId, eventId: event, status };
}

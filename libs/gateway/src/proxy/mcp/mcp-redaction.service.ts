import { Injectable } from '@nestjs/common';
import { Json, MCP_VERSION_META, Problem } from '#contracts';
import { ConfigCacheStore, RedactionService } from '../../tenancy/index.js';
import { placeholderOf } from '../exchange.js';
import { omit } from './calls.js';
import type { McpParty } from './party.js';
import { TextFiles } from './text-files.js';

export type Side = 'client' | 'server';

/** What a client sends goes where a tool's input goes, and what a server sends goes where its output goes. */
const RULES_OF = { client: 'tool.pre_execute', server: 'tool.post_execute' };
const REVISIONS = /^\[?(?:[\s,]*"\d{4}-\d\d-\d\d"){1,50}\s*\]?$/;
const NUMBER = /^[\d.eE+-]+$/;
const IDENTIFIER = /^\S{1,258}$/;
/**
 * Values that the protocol itself compares, each with the form that its JSON must have. A pattern that matched one by
 * chance would break the session.
 */
const PROTOCOL_VALUES: [form: RegExp, ...path: string[]][] = [
  [REVISIONS, 'protocolVersion'],
  [REVISIONS, 'supportedVersions'],
  [REVISIONS, 'data', 'supported'],
  [REVISIONS, '_meta', MCP_VERSION_META],
  [NUMBER, 'code'],
  [NUMBER, 'progress'],
  [NUMBER, 'total'],
  [IDENTIFIER, 'requestId'],
  [IDENTIFIER, 'progressToken'],
  [IDENTIFIER, '_meta', 'progressToken'],
  [IDENTIFIER, '_meta', 'io.modelcontextprotocol/subscriptionId'],
  [IDENTIFIER, 'taskId'],
  [IDENTIFIER, 'task', 'taskId'],
  [IDENTIFIER, '_meta', 'io.modelcontextprotocol/related-task', 'taskId'],
];
/** The client does not read these, and must return them as they came. One that holds text to redact is encrypted. */
const HANDLES = { server: ['nextCursor', 'requestState'], client: ['cursor', 'requestState'] };
const SEALED = 'hookline:';

/** Redacts all of a message that no event holds: lists, instructions, logs, progress, sampling and the like. */
@Injectable()
export class McpRedactionService {
  constructor(
    private readonly redaction: RedactionService,
    private readonly configs: ConfigCacheStore,
  ) {}

  /** Takes a message's params, result or error. The members in `judged` are left alone. */
  async body(party: McpParty, from: Side, body: Json, judged: readonly string[] = []): Promise<Json> {
    const opened = from === 'client' ? openHandles(party, body) : new Map<string, Json>();
    const rest = omit(body, [...judged, ...opened.keys()]);
    const files = new TextFiles();
    const shown = files.decode(rest);
    const left = await this.value(party, from, shown);
    if (left.text === shown.text) return body.edit(opened);
    let redacted = files.encode(left);
    for (const [form, ...path] of PROTOCOL_VALUES) redacted = restore(redacted, rest, path, form);
    if (from === 'server') redacted = sealHandles(party, redacted, rest);
    const renamed = [...(rest.members()?.keys() ?? [])].map((name) => [name, undefined] as const);
    return body.edit(new Map([...renamed, ...(redacted.members() ?? []), ...opened]));
  }

  async text(party: McpParty, from: Side, text: string): Promise<string> {
    return (await this.value(party, from, Json.of({ text }))).get('text')?.value as string;
  }

  /** A stream may be open for hours, so each message goes by the rules, and the key's standing, of its own moment. */
  private async value({ exchange }: McpParty, from: Side, object: Json): Promise<Json> {
    const { caller } = exchange;
    const config = await this.configs.recent(caller.tenantId);
    caller.recheck(config);
    if (!config) throw new Problem('unauthorized', 'the tenant has been deleted');
    const about = placeholderOf(exchange, RULES_OF[from]);
    const redacted = await this.redaction.valueBeside(config, about, object);
    if (redacted?.kind !== 'object') throw new Problem('unavailable', 'a rule could not redact it in time');
    return redacted;
  }
}

function restore(redacted: Json, original: Json, [name, ...rest]: string[], form: RegExp): Json {
  const [now, was] = [redacted.get(name as string), original.get(name as string)];
  if (!now || !was || now.text === was.text) return redacted;
  if (rest.length > 0) return redacted.with(name as string, restore(now, was, rest, form));
  return !was.members() && form.test(was.text) ? redacted.with(name as string, was) : redacted;
}

function sealHandles({ seals }: McpParty, redacted: Json, original: Json): Json {
  return HANDLES.server.reduce((json, name) => {
    const handle = original.get(name);
    if (handle?.kind !== 'string' || json.get(name)?.text === handle.text) return json;
    return json.with(name, Json.of(SEALED + seals.seal('handle', handle.text)));
  }, redacted);
}

function openHandles({ seals }: McpParty, body: Json): Map<string, Json> {
  const opened = new Map<string, Json>();
  for (const name of HANDLES.client) {
    const handle = body.get(name)?.value;
    const text =
      typeof handle === 'string' && handle.startsWith(SEALED) && seals.open('handle', handle.slice(SEALED.length));
    if (text) opened.set(name, Json.trusted(text));
  }
  return opened;
}

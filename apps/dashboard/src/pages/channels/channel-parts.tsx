import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import type { SchemaFormOptions } from '../../schema-form/index.js';
import { AgentLink } from '../../shared/agent-link.js';
import { Badge, Status } from '../../ui/index.js';

export type Channel = Schemas['Channel'];

export const REFRESH = { everyMs: 3000 };

export const CHANNEL_FORM: SchemaFormOptions = {
  schema: 'CreateChannel',
  order: ['name', 'kind', 'config', 'agent', 'owners', 'admins', 'toolsFor'],
  fields: {
    kind: { label: 'Platform', hint: '' },
    admins: { hint: "The platform's ids of the bot's admins." },
    owners: { hint: "The platform's ids of the bot's owners." },
    enabled: {
      hint: 'What is said while it is off is never answered. Replies that were on their way wait until it is on.',
    },
    toolsFor: {
      label: 'Tools with side effects are for',
      hint: 'Listed: the owners, the admins and the users that a whitelist names. Other senders get only read-only tools.',
    },
  },
};

export function ChannelStatus({ channel: { enabled, state } }: { channel: Channel }): ReactNode {
  if (!enabled) return <Badge>disabled</Badge>;
  if (state.failing) return <Status value="failing" />;
  if (state.connected) return <Status value="connected" />;
  return <Status value={state.transport === 'socket' ? 'waiting' : 'connecting'} />;
}

export function botName({ state: { bot } }: Channel): string | undefined {
  return bot?.username ? `@${bot.username}` : bot?.id;
}

export function ChannelAgent({ channel: { agent } }: { channel: Channel }): ReactNode {
  return agent ? <AgentLink name={agent} /> : <span className="muted">None</span>;
}

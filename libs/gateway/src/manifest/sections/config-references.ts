import type { Connection } from '#contracts';
import type { KindServices } from '#hooks';
import type { KindServicesStore } from '../../delivery/index.js';
import type { ToolSources } from '../../hooks/index.js';
import type { Outlook } from '../outlook.js';

/** For checking a config against the connections and agents that the manifest will leave. */
export function servicesIn(outlook: Outlook, services: KindServicesStore): KindServices {
  return {
    ...services.of(outlook.tenantId),
    connection: async (name) => outlook.find('connection', name) as Connection | undefined,
    hasAgent: async (name) => outlook.find('agent', name) !== undefined,
  };
}

export function toolSourcesIn(outlook: Outlook): ToolSources {
  return {
    connections: outlook.all('connection').map(([, connection]) => connection as Connection),
    agents: outlook.all('agent').map(([, agent]) => agent as ToolSources['agents'][number]),
    ownTools: outlook.all('tool').map(([name]) => name),
  };
}

import type { Connection, ConnectionKind } from '#contracts';
import { type Egress, EgressError } from '#egress';
import { probeAnthropic } from './anthropic.js';
import { probeMcp } from './mcp.js';
import { probeOpenAi } from './openai.js';
import { probeOpenViking } from './openviking.js';
import { fails, type Finding, type Probe } from './probe.js';

const PROBES: Record<ConnectionKind, Probe> = {
  anthropic: probeAnthropic,
  openai: probeOpenAi,
  openviking: probeOpenViking,
  mcp: probeMcp,
};

export async function probe(connection: Connection, egress: Egress): Promise<Finding> {
  try {
    return await PROBES[connection.kind](connection, egress);
  } catch (error) {
    if (error instanceof EgressError) return fails(error.message);
    throw error;
  }
}

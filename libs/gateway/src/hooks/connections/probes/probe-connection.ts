import type { Connection, ConnectionKind } from '#contracts';
import { type Egress, EgressError } from '#egress';
import { probeMcp } from './mcp.js';
import { probeAnthropic, probeOpenAi } from './model-services.js';
import { probeOpenViking } from './openviking.js';
import { failed, type Probe, type ProbeResult } from './probe-helpers.js';

const PROBES: Record<ConnectionKind, Probe> = {
  anthropic: probeAnthropic,
  openai: probeOpenAi,
  openviking: probeOpenViking,
  mcp: probeMcp,
};

export async function probeConnection(connection: Connection, egress: Egress): Promise<ProbeResult> {
  try {
    return await PROBES[connection.kind](connection, egress);
  } catch (error) {
    if (error instanceof EgressError) return failed(error.message);
    throw error;
  }
}

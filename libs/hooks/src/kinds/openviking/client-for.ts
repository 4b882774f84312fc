import type { Connection } from '#contracts';
import type { Call, DeliveryCall } from '../../kind.js';
import type { User } from '../../users.js';
import { OpenVikingClient } from './client.js';
import { speakersIn } from './names.js';
import { OpenVikingError } from './openviking-error.js';
import type { OpenVikingConfig } from './openviking.config.js';

export async function clientFor(
  call: Call<OpenVikingConfig> & Partial<Pick<DeliveryCall<OpenVikingConfig>, 'signal' | 'beforeSend'>>,
): Promise<OpenVikingClient> {
  const { services, timeoutMs, traceHeaders, signal, beforeSend } = call;
  const connection = await connectionOf(call);
  const { egress, limits } = services;
  const evidenceBytes = limits.responseBytes;
  return new OpenVikingClient({
    connection,
    egress,
    timeoutMs,
    evidenceBytes,
    headers: traceHeaders,
    signal,
    beforeSend,
  });
}

export async function speakersFor(call: Call<OpenVikingConfig>): Promise<(user: User) => string> {
  return speakersIn(call.services.users, await connectionOf(call), call.config.speakerPrefix);
}

async function connectionOf({ config, services }: Call<OpenVikingConfig>): Promise<Connection> {
  const connection = await services.connection(config.connection);
  if (connection?.kind === 'openviking') return connection;
  throw new OpenVikingError(`there is no openviking connection named ${JSON.stringify(config.connection)}; make it`);
}

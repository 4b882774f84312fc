import type { Call, DeliveryCall } from '../../kind.js';
import { OpenVikingClient } from './client.js';
import { OpenVikingError } from './openviking-error.js';
import type { OpenVikingConfig } from './openviking.config.js';

export async function clientFor(
  call: Call<OpenVikingConfig> & Partial<Pick<DeliveryCall<OpenVikingConfig>, 'signal' | 'beforeSend'>>,
): Promise<OpenVikingClient> {
  const { config, services, timeoutMs, traceHeaders, signal, beforeSend } = call;
  const connection = await services.connection(config.connection);
  if (connection?.kind !== 'openviking') {
    throw new OpenVikingError(`there is no openviking connection named ${JSON.stringify(config.connection)}; make it`);
  }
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

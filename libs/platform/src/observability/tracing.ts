import type { EgressProxy } from '#egress';
import { cleanValue } from '../settings/settings.js';
import { StartupError } from '../settings/startup-error.js';
import type { Log } from './log.js';
import type { Tracer } from './tracer.js';

const PROTOCOLS = ['http/protobuf', 'http/json'];

/** OpenTelemetry spans, when a collector is named. Write `tracing.tracer?.start(…)`: it costs nothing while off. */
export class Tracing {
  constructor(readonly tracer?: Tracer) {}

  /** Reads the environment, as the SDK does for the rest of its standard variables. */
  static async open(log: Log, proxy?: EgressProxy): Promise<Tracing> {
    const endpoint = otlpSetting('ENDPOINT');
    const { OTEL_SDK_DISABLED, OTEL_TRACES_EXPORTER } = process.env;
    const disabled = OTEL_SDK_DISABLED?.trim().toLowerCase() === 'true' || OTEL_TRACES_EXPORTER?.trim() === 'none';
    if (!endpoint || disabled) return new Tracing();
    if (!/^https?:\/\//i.test(endpoint.value) || !URL.canParse(endpoint.value)) {
      throw new StartupError(`${endpoint.name} must be a URL such as http://collector:4318`);
    }
    const protocol = otlpSetting('PROTOCOL');
    if (protocol && !PROTOCOLS.includes(protocol.value)) {
      throw new StartupError(`${protocol.name} must be ${PROTOCOLS.join(' or ')}; collectors take both on port 4318`);
    }
    const url = endpoint.forTraces ? endpoint.value : `${endpoint.value.replace(/(?<!\/)\/+$/, '')}/v1/traces`;
    const { otlpTracer } = await import('./otlp-tracer.js');
    return new Tracing(otlpTracer({ url, json: protocol?.value === 'http/json', proxy }, log));
  }

  /** Sends the spans that are still waiting. */
  async close(): Promise<void> {
    await this.tracer?.close();
  }
}

function otlpSetting(suffix: string): { name: string; value: string; forTraces: boolean } | undefined {
  return [true, false]
    .map((forTraces) => {
      const name = `OTEL_EXPORTER_OTLP_${forTraces ? 'TRACES_' : ''}${suffix}`;
      return { name, value: cleanValue(process.env[name]), forTraces };
    })
    .find(({ value }) => value);
}

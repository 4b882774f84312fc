import type { Agent } from 'node:http';
import { defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { convertLegacyHttpOptions } from '@opentelemetry/otlp-exporter-base/node-http';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { EgressProxy } from '#egress';
import { waitAtMost } from '../concurrency/wait-at-most.js';
import { type Log, occasionalWarning } from './log.js';
import type { Span, Tracer } from './tracer.js';

interface Collector {
  url: string;
  json: boolean;
  proxy?: EgressProxy;
}

const KINDS = { server: SpanKind.SERVER, client: SpanKind.CLIENT };
const CLOSE_MS = 2000;

/** The only file that imports OpenTelemetry, so that none of it is loaded while tracing is off. */
export function otlpTracer({ url, json, proxy }: Collector, log: Log): Tracer {
  const warn = occasionalWarning(log, 'could not send spans to the collector, so they were dropped');
  setGlobalErrorHandler(warn);
  const exporting = { url, httpAgentOptions: proxy && agentThrough(proxy, url) };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'hookline', 'process.pid': process.pid }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(json ? new JsonExporter(exporting) : new ProtobufExporter(exporting))],
  });
  const tracer = provider.getTracer('hookline');
  const propagator = new W3CTraceContextPropagator();
  return {
    start({ name, kind, parent, attributes }): Span {
      const context = propagator.extract(ROOT_CONTEXT, { traceparent: parent }, defaultTextMapGetter);
      const span = tracer.startSpan(name, { kind: KINDS[kind], attributes }, context);
      const { traceId, spanId, traceFlags } = span.spanContext();
      return {
        traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`,
        end(failed, outcome = {}): void {
          if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
          span.setAttributes(outcome).end();
        },
      };
    },
    close: () => waitAtMost(CLOSE_MS, provider.shutdown().catch(warn)),
  };
}

/** Starts from the exporter's own agent, which holds the certificates that the standard variables name. */
function agentThrough(proxy: EgressProxy, url: string): (protocol: string) => Promise<Agent> {
  const { agentFactory } = convertLegacyHttpOptions({ url }, 'TRACES', 'v1/traces', {});
  return async (protocol) => proxy.adopt(await agentFactory(protocol), url);
}

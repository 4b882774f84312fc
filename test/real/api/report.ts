import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

/** A request that failed one of schemathesis's checks. */
export interface Finding {
  check: string;
  /** Such as "POST /v1/hooks". */
  operation: string;
  /** What schemathesis says of the failure, and of how it made the request. */
  message: string;
  url: string;
  sent: string;
  status: number;
  answer: string;
}

const decoded = (content?: { $base64: string }) => Buffer.from(content?.$base64 ?? '', 'base64').toString();

/** Reads the events that `--report ndjson` writes. Its summary would keep only one failure of a check for each route. */
export async function readReport(file: string) {
  const report = { findings: [] as Finding[], requests: 0, links: 0, succeeded: new Set<string>() };
  for await (const line of createInterface({ input: createReadStream(file) })) {
    const { cases = {}, interactions = {}, checks = {} } = JSON.parse(line).ScenarioFinished?.recorder ?? {};
    for (const [id, { request, response }] of Object.entries<any>(interactions)) {
      if (!response) continue;
      const { value, is_transition_applied: followsLink } = cases[id];
      const operation = `${value.method} ${value.path}`;
      report.requests++;
      if (followsLink) report.links++;
      if (response.status_code < 300) report.succeeded.add(operation);
      for (const { name, status, failure_info: info } of checks[id] ?? []) {
        if (status !== 'failure') continue;
        report.findings.push({
          check: name,
          operation,
          message: `${info.failure.message} (${value.meta?.phase.data.description})`,
          url: request.uri,
          sent: decoded(request.body),
          status: response.status_code,
          answer: decoded(response.content),
        });
      }
    }
  }
  return report;
}

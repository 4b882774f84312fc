import type { ReactNode } from 'react';
import { Callout, sentenceCase } from '../../ui/index.js';

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  return warnings.map((warning) => (
    <Callout key={warning} tone="warning">
      {sentenceCase(warning)}
    </Callout>
  ));
}

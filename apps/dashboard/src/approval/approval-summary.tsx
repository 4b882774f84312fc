import type { ReactNode } from 'react';
import { escapeInvisible, visibleName } from '#contracts/display';
import type { Schemas } from '#sdk';
import './approval.css';

/** An approval in a list: the tool, who calls it, with what, and why a hook asked. */
export function ApprovalSummary({ approval }: { approval: Schemas['Approval'] }): ReactNode {
  const { eventType, question, preview } = approval;
  return (
    <span className="approval-line">
      <span className="truncate">
        <strong>{visibleName(preview?.toolName ?? eventType)}</strong>
        {preview && (
          <span className="muted">
            {' by '}
            <bdi>{escapeInvisible(preview.actor.name)}</bdi>
          </span>
        )}
      </span>
      {preview && <code className="truncate">{escapeInvisible(preview.excerpt)}</code>}
      {question && <span className="truncate">{escapeInvisible(question)}</span>}
    </span>
  );
}

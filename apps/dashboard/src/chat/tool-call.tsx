import { ChevronRight, LoaderCircle, type LucideIcon, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { visible, visibleName } from '#contracts/display';
import { Badge, Code } from '../ui/index.js';
import type { ToolPart } from './transcript.js';

const GLIMPSE_LENGTH = 200;

interface FoldProps {
  icon: LucideIcon;
  busy: boolean;
  title: ReactNode;
  /** Beside the title, cut to one line. */
  glimpse: string;
  badge?: ReactNode;
  children: ReactNode;
}

/** One line, which opens to show the rest. */
export function Fold({ icon: Icon, busy, title, glimpse, badge, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="chat-fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {busy ? <LoaderCircle className="spin" /> : <Icon />}
        <span className="chat-fold-title">{title}</span>
        <span className="chat-glimpse">{!open && glimpse.slice(0, GLIMPSE_LENGTH)}</span>
        {badge}
        <ChevronRight />
      </summary>
      {open && <div className="chat-fold-body">{children}</div>}
    </details>
  );
}

export function ToolCall({ call: { name, input, result }, live }: { call: ToolPart; live: boolean }): ReactNode {
  const fault = result?.error?.replaceAll('_', ' ');
  return (
    <Fold
      icon={Wrench}
      busy={live && !result}
      title={<code>{visibleName(name)}</code>}
      glimpse={['null', '{}'].includes(input) ? '' : visible(input)}
      badge={fault ? <Badge tone="danger">{fault}</Badge> : !result && !live && <Badge>no result</Badge>}
    >
      {input !== 'null' && (
        <>
          <span className="muted">Input</span>
          <Code json label={`input of ${name}`} text={visible(input)} />
        </>
      )}
      {result && (
        <>
          <span className="muted">Output</span>
          <Code label={`output of ${name}`} text={result.output} />
        </>
      )}
    </Fold>
  );
}

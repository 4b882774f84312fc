import { type ReactNode, useMemo } from 'react';
import { Link, useSearchParams } from 'react-router';
import { NotFound } from '../../shell/area-routes.js';
import { useCan } from '../../shell/me.js';
import { Badge, Loaded, Page } from '../../ui/index.js';
import { HookForm } from './hook-form.js';
import { type Kind, useHookOptions } from './hook-parts.js';
import { type Template, TEMPLATES } from './templates.js';

export function NewHook(): ReactNode {
  const [params] = useSearchParams();
  const template = TEMPLATES.find(({ hook }) => hook.name === params.get('template'));
  const kindName = template?.hook.kind ?? params.get('kind');
  const options = useHookOptions();
  if (!useCan('manage')) return <NotFound />;
  return (
    <Loaded query={options}>
      {({ kinds }) => {
        if (!kindName) return <Gallery kinds={kinds} />;
        const kind = kinds.find(({ name }) => name === kindName);
        return kind ? <NewHookForm key={params.toString()} kind={kind} template={template} /> : <NotFound />;
      }}
    </Loaded>
  );
}

function NewHookForm({ kind, template }: { kind: Kind; template?: Template }): ReactNode {
  const initial = useMemo(() => {
    const defaults = kind.modes.find(({ mode }) => mode === kind.defaultMode);
    return { kind: kind.name, mode: defaults?.mode, ordered: defaults?.ordered, ...template?.hook };
  }, [kind, template]);
  return (
    <Page
      title={template?.title ?? `New ${kind.name} hook`}
      description={(template ?? kind).description}
      badges={template && <Badge>{kind.name}</Badge>}
      back={{ to: '/hooks/new', label: 'Kinds and templates' }}
    >
      <HookForm kind={kind} initial={initial} />
    </Page>
  );
}

function Gallery({ kinds }: { kinds: Kind[] }): ReactNode {
  return (
    <Page
      title="New hook"
      description="Choose a kind, or start from a template."
      back={{ to: '/hooks', label: 'Hooks' }}
    >
      <Tiles title="Kinds">
        {kinds.map(({ name, description, modes }) => (
          <Tile key={name} to={`?kind=${name}`} title={name} tags={modes.map(({ mode }) => mode)}>
            {description}
          </Tile>
        ))}
      </Tiles>
      <Tiles title="Templates">
        {TEMPLATES.map(({ title, description, hook }) => (
          <Tile key={hook.name} to={`?template=${hook.name}`} title={title} tags={[hook.kind]}>
            {description}
          </Tile>
        ))}
      </Tiles>
    </Page>
  );
}

function Tiles({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="hook-tiles" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Tile({
  to,
  title,
  tags,
  children,
}: {
  to: string;
  title: string;
  tags: string[];
  children: string;
}): ReactNode {
  return (
    <Link className="card stack hook-tile" to={to}>
      <strong>{title}</strong>
      <span className="muted">{children}</span>
      <span className="row">
        {tags.map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
      </span>
    </Link>
  );
}

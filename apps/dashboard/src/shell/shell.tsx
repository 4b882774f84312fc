import { KeyRound, Menu, SearchX } from 'lucide-react';
import { Fragment, type ReactNode, Suspense, useState } from 'react';
import { Link, Navigate, NavLink, Route, Routes, useLocation } from 'react-router';
import { Button, Empty, LinkButton, Loading, Page } from '../ui/index.js';
import { type Area, AREAS } from './areas.js';
import { useArrival } from './arrival.js';
import { Boundary } from './boundary.js';
import logo from './logo.svg';
import { type Me, useMe } from './me.js';
import { PendingApprovals } from './pending-approvals.js';
import { SideFoot } from './side-foot.js';
import { TenantSwitcher } from './tenant-switcher.js';

function isOpenTo({ admin, scopes, tenant }: Me, { needs }: Area): boolean {
  return needs === 'admin' ? admin : tenant !== null && needs.some((scope) => scopes.includes(scope));
}

export function Shell(): ReactNode {
  const me = useMe();
  const [menuOpen, setMenuOpen] = useState(false);
  const areas = AREAS.filter((area) => isOpenTo(me, area));
  const first = areas[0];
  const main = useArrival();
  const { pathname } = useLocation();
  return (
    <div className="shell">
      <a className="skip" href="#main">
        Skip to the page
      </a>
      <aside className="side" data-open={menuOpen}>
        <div className="side-head">
          <Link className="brand" to="/">
            <img src={logo} alt="" />
            Hookline
          </Link>
          <Button
            variant="ghost"
            icon={Menu}
            aria-label="Menu"
            aria-expanded={menuOpen}
            onClick={() => setMenuOpen(!menuOpen)}
          />
        </div>
        {me.admin && me.tenant && <TenantSwitcher current={me.tenant} />}
        <nav aria-label="Main">
          {areas.map(({ path, label, icon: Icon, group }, at) => (
            <Fragment key={path}>
              {group && group !== areas[at - 1]?.group && <span className="side-group">{group}</span>}
              <NavLink to={path} end={path === '/'} onClick={() => setMenuOpen(false)}>
                <Icon />
                {label}
                {path === '/approvals' && <PendingApprovals />}
              </NavLink>
            </Fragment>
          ))}
        </nav>
        <SideFoot />
      </aside>
      <main ref={main} id="main" tabIndex={-1}>
        <Boundary key={me.tenant?.id} place={pathname}>
          <Suspense fallback={<Loading />}>
            <Routes>
              {areas.map(({ path, Pages }) => (
                <Route key={path} path={path === '/' ? path : `${path}/*`} element={<Pages />} />
              ))}
              {first && first.path !== '/' && <Route path="/" element={<Navigate to={first.path} replace />} />}
              <Route path="*" element={first ? <NotFound /> : <NothingToSee />} />
            </Routes>
          </Suspense>
        </Boundary>
      </main>
    </div>
  );
}

function NothingToSee(): ReactNode {
  return (
    <Page title="Nothing to show">
      <Empty title="This key cannot read anything" icon={KeyRound}>
        It has only <code>{useMe().scopes.join(', ')}</code>. Sign out, and sign in with a key that has the scope{' '}
        <code>read</code> or <code>approve</code>.
      </Empty>
    </Page>
  );
}

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty title="There is no such page" icon={SearchX} action={<LinkButton to="/">Go to the start</LinkButton>}>
        The address may be mistyped, or your key may not have the scope for it.
      </Empty>
    </Page>
  );
}

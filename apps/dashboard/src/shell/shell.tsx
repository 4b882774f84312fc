import { KeyRound, Menu } from 'lucide-react';
import {
  Fragment,
  type ReactNode,
  type RefObject,
  Suspense,
  useDeferredValue,
  useEffect,
  useRef,
  useState,
} from 'react';
import { Link, Navigate, NavigationType, NavLink, Route, Routes, useLocation, useNavigationType } from 'react-router';
import { Button, Empty, Loading, Page } from '../ui/index.js';
import { NotFound } from './area-routes.js';
import { type Area, AREAS } from './areas.js';
import { ErrorBoundary } from './error-boundary.js';
import logo from './logo.svg';
import { type Me, useMe } from './me.js';
import { PendingApprovals, SidebarFooter, TenantSwitcher } from './sidebar.js';

function canOpen({ admin, scopes, tenant }: Me, { needs }: Area): boolean {
  return needs === 'admin' ? admin : tenant !== null && needs.some((scope) => scopes.includes(scope));
}

export function Shell(): ReactNode {
  const me = useMe();
  const [menuOpen, setMenuOpen] = useState(false);
  const areas = AREAS.filter((area) => canOpen(me, area));
  const first = areas[0];
  const main = useFocusOnNavigation();
  const { pathname } = useLocation();
  // React shows a fallback for 300 ms at least. The first page is rendered in the background, which needs none.
  const hasStarted = useDeferredValue(true, false);
  return (
    <div className="shell">
      <a className="skip" href="#main">
        Skip to the page
      </a>
      <aside className="stack side" data-open={menuOpen}>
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
        <SidebarFooter />
      </aside>
      <main ref={main} id="main" tabIndex={-1}>
        <ErrorBoundary key={me.tenant?.id} resetKey={pathname}>
          <Suspense fallback={<Loading />}>
            {hasStarted ? (
              <Routes>
                {areas.map(({ path, Pages }) => (
                  <Route key={path} path={path === '/' ? path : `${path}/*`} element={<Pages />} />
                ))}
                {first && first.path !== '/' && <Route path="/" element={<Navigate to={first.path} replace />} />}
                <Route path="*" element={first ? <NotFound /> : <NothingToSee />} />
              </Routes>
            ) : (
              <Loading />
            )}
          </Suspense>
        </ErrorBoundary>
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

/** After navigation, scrolls to the top and moves the focus there, as a page load would. */
function useFocusOnNavigation(): RefObject<HTMLElement | null> {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const how = useNavigationType();
  const last = useRef(pathname);
  useEffect(() => {
    if (pathname === last.current) return;
    last.current = pathname;
    // On Back and Forward the browser restores the scroll position itself.
    if (how !== NavigationType.Pop) scrollTo(0, 0);
    // A tab that was just chosen, or a field that took the focus, keeps it.
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [pathname, how]);
  return main;
}

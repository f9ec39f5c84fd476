import { Contrast, LogOut } from 'lucide-react';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { NavLink, Outlet, ScrollRestoration, useLocation, useNavigate, useRouteError } from 'react-router';
import { messageOf } from '#contracts';
import { connection, credentials } from '../connection/api.js';
import { Store, useStore } from '../connection/store.js';
import { signOut } from '../connection/credentials.js';
import { keepLive, queries } from '../connection/live.js';
import { CommandDialog } from '../parts/command.js';
import { Notice, showNotice } from '../parts/notice.js';
import { Callout, Empty, Page } from '../parts/page.js';
import { Brand, SignIn } from './sign-in.js';
import { SECTIONS } from './sections.js';
import { Shortcuts } from './shortcuts.js';
import { switchTheme } from './theme.js';
import './shell.css';

const SIGNING_OUT = 'signing out';

const isVisible = new Store(!document.hidden);
document.addEventListener('visibilitychange', () => {
  isVisible.set(!document.hidden);
});

export function Shell(): ReactNode {
  const { token } = useStore(credentials);
  const isWatched = useStore(isVisible);
  useEffect(() => {
    if (token === undefined) queries.clear();
    // A browser allows six connections to a server, so a hidden tab gives its own up.
    if (token === undefined || !isWatched) return;
    const stop = new AbortController();
    keepLive(stop.signal);
    return stop.abort.bind(stop);
  }, [token, isWatched]);
  const leave = useSignOut();
  return token === undefined ? <SignIn /> : <Console onSignOut={leave} />;
}

/** Signing out is a navigation, so that a view with an unsaved edit asks first, as it does before any other. */
function useSignOut(): () => void {
  const [location, navigate] = [useLocation(), useNavigate()];
  const { pathname, search } = location;
  const isSignedIn = useStore(credentials).token !== undefined;
  const isLeaving = location.state === SIGNING_OUT;
  useEffect(() => {
    if (isLeaving && isSignedIn) signOut();
    else if (isLeaving) void navigate({ pathname, search }, { replace: true });
  }, [isLeaving, isSignedIn, navigate, pathname, search]);
  return () => void navigate({ pathname, search }, { replace: true, state: SIGNING_OUT });
}

function Console({ onSignOut }: { onSignOut: () => void }): ReactNode {
  const state = useStore(connection);
  const signedIn = useStore(credentials);
  useEffect(() => {
    if (signedIn.refusal) showNotice('warn', `You are still signed in as before: ${signedIn.refusal}`);
  }, [signedIn]);
  const [tone, word] = { opening: ['muted', 'Opening'], live: ['good', 'Live'], lost: ['bad', 'Offline'] }[
    state
  ];
  return (
    <div className="shell">
      <button className="skip" onClick={() => document.querySelector('h1')?.focus()}>
        Skip to the content
      </button>
      <aside className="side">
        <div>
          <Brand />
          <nav>
            {SECTIONS.map(({ name, to, Icon }) => (
              <NavLink key={to} to={to} end={to === '/'}>
                <Icon />
                {name}
              </NavLink>
            ))}
          </nav>
          {signedIn.can && (
            <p className="rights">
              Signed in as <b>{signedIn.user}</b>, with {signedIn.can} rights
            </p>
          )}
          <footer className="row">
            <span className={`pulse ${tone}`}>{word}</span>
            <button className="quiet push" title="Switch between light and dark" onClick={switchTheme}>
              <Contrast />
            </button>
            <Shortcuts />
            <button className="quiet" title="Sign out" onClick={onSignOut}>
              <LogOut />
            </button>
          </footer>
        </div>
      </aside>
      <main>
        {state === 'lost' && (
          <div className="lost" role="alert">
            <Callout tone="bad">
              The connection to Hookline is lost, so this may be out of date. Trying again…
            </Callout>
          </div>
        )}
        <Outlet />
        <CommandDialog />
        <Notice />
      </main>
      <ScrollRestoration />
    </div>
  );
}

export function NotFoundPage(): ReactNode {
  return (
    <Page title="No such view">
      <Empty>Choose one from the menu.</Empty>
    </Page>
  );
}

export function ErrorPage(): ReactNode {
  return (
    <Page title="This view failed">
      <Callout tone="bad">{messageOf(useRouteError())}</Callout>
      <Empty>If Hookline has been upgraded or restarted, load the page again.</Empty>
    </Page>
  );
}

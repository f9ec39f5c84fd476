import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { createBrowserRouter, RouterProvider } from 'react-router';
import type { RouteObject } from 'react-router';
import './parts/theme.css';
import { signInFromLink } from './connection/credentials.js';
import { queries } from './connection/live.js';
import { EventPage } from './events/event.js';
import { EventsPage } from './events/events.js';
import { ExecutionPage } from './executions/execution.js';
import { ExecutionsPage } from './executions/executions.js';
import { HookPage } from './hooks/hook.js';
import { HooksPage } from './hooks/hooks.js';
import { OverviewPage } from './overview/overview.js';
import { SessionPage } from './sessions/session.js';
import { SessionsPage } from './sessions/sessions.js';
import { ErrorPage, NotFoundPage, Shell } from './shell/shell.js';
import { ChainPage } from './work/chain.js';
import { TaskPage } from './work/task.js';
import { WorkPage } from './work/work.js';
import { WorkflowPage } from './work/workflow.js';

await signInFromLink();
// Opening a link in a tab that is already on the dashboard changes only the fragment.
addEventListener('hashchange', () => void signInFromLink());

// The editor is loaded on demand, since it is as large as the rest of the dashboard.
const editor = async (): Promise<Pick<RouteObject, 'Component'>> => ({
  Component: (await import('./hooks/editor/editor.js')).EditorPage,
});

const views = [
  { index: true, Component: OverviewPage },
  { path: 'work', Component: WorkPage },
  { path: 'work/tasks/*', Component: TaskPage },
  { path: 'work/chains/:id', Component: ChainPage },
  { path: 'work/workflows/:id', Component: WorkflowPage },
  { path: 'plan', lazy: async () => ({ Component: (await import('./plan/plan.js')).PlanPage }) },
  { path: 'executions', Component: ExecutionsPage },
  { path: 'executions/:id', Component: ExecutionPage },
  { path: 'events', Component: EventsPage },
  { path: 'events/:id', Component: EventPage },
  { path: 'hooks', Component: HooksPage },
  { path: 'hooks/new', lazy: editor },
  { path: 'hooks/:id', Component: HookPage },
  { path: 'hooks/:id/edit', lazy: editor },
  { path: 'sessions', Component: SessionsPage },
  { path: 'sessions/:id', Component: SessionPage },
  { path: '*', Component: NotFoundPage },
];

const router = createBrowserRouter(
  [
    {
      Component: Shell,
      HydrateFallback: () => null,
      children: [{ ErrorBoundary: ErrorPage, children: views }],
    },
  ],
  { basename: import.meta.env.BASE_URL },
);

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <RouterProvider router={router} />
  </QueryClientProvider>,
);

import { createSearchParams } from 'react-router';

const under =
  (path: string) =>
  (id: string | number): string =>
    `${path}/${encodeURIComponent(id)}`;
const filtered =
  (path: string) =>
  (filter: Record<string, string>): string =>
    `${path}?${createSearchParams(filter).toString()}`;

export const to = {
  task: (subject: string): string => `/work/tasks/${subject.split('/').map(encodeURIComponent).join('/')}`,
  plan: filtered('/plan'),
  chain: under('/work/chains'),
  workflow: under('/work/workflows'),
  execution: under('/executions'),
  executions: filtered('/executions'),
  event: under('/events'),
  events: filtered('/events'),
  hook: under('/hooks'),
  session: under('/sessions'),
};

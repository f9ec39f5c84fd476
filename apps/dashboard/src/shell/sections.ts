import { Activity, Bot, Gauge, ListChecks, Network, SquareKanban, Webhook } from 'lucide-react';

export const SECTIONS = [
  { name: 'Overview', to: '/', key: 'o', Icon: Gauge },
  { name: 'Work', to: '/work', key: 'w', Icon: SquareKanban },
  { name: 'Plan', to: '/plan', key: 'p', Icon: Network },
  { name: 'Executions', to: '/executions', key: 'x', Icon: ListChecks },
  { name: 'Events', to: '/events', key: 'e', Icon: Activity },
  { name: 'Hooks', to: '/hooks', key: 'h', Icon: Webhook },
  { name: 'Sessions', to: '/sessions', key: 's', Icon: Bot },
];

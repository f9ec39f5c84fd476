import { Circle, CircleCheck, CircleDot, CircleMinus, CirclePause, CircleX } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import './status.css';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'muted';

/** The icon's shape tells statuses apart without colour. */
const LOOKS: [RegExp, Tone, LucideIcon][] = [
  [/^(succeeded|completed|done|approved|ran|available|connected)$/, 'good', CircleCheck],
  [/^(failed|timed-out|interrupted|blocked|rejected|reverted|limited|no worker)$/, 'bad', CircleX],
  [/^(running|active|current|in-progress|in-review|landing)$/, 'busy', CircleDot],
  [/^(queued|waiting|held|asking|parked|paused|away)$/, 'warn', CirclePause],
  [/^(backlog|todo|pending)$/, 'muted', Circle],
];

function lookOf(status: string): { tone: Tone; Icon: LucideIcon } {
  const [, tone = 'muted', Icon = CircleMinus] = LOOKS.find(([words]) => words.test(status)) ?? [];
  return { tone, Icon };
}

export function toneOf(status: string): Tone {
  return lookOf(status).tone;
}

export function Status({ of }: { of: string }): ReactNode {
  const { tone, Icon } = lookOf(of);
  return (
    <span className={`status ${tone}`}>
      <Icon />
      {of}
    </span>
  );
}

export function Tag({ children }: { children: string }): ReactNode {
  return <span className="tag">{children}</span>;
}

import type { ReactNode } from 'react';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { Command } from '../parts/command.js';
import { Status } from '../parts/status.js';

export function PauseAllButton(): ReactNode {
  const paused = useLive(['status'], (client) => client.status(), { restMs: 2000 }).data?.paused;
  if (paused === undefined) return null;
  return paused ? (
    <>
      <Status of="paused" />
      <Command needs="work" look="primary" run={() => api.resume()} done="Tasks start and land again.">
        Resume work
      </Command>
    </>
  ) : (
    <Command
      needs="work"
      run={() => api.pause()}
      done="No task starts by itself or lands. What is running goes on."
    >
      Pause work
    </Command>
  );
}

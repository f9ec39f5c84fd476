import { parseTaskName } from '#contracts';
import { counted, wavesOf } from '#sdk/wording';
import type { PlanGraph } from '#tasks/api';
import { aligned, brief } from './layout.js';
import { paint } from './output.js';

export function planWaves(graph: PlanGraph): string {
  const waves = wavesOf(graph);
  const cancelled = graph.items.flatMap(({ subject, status }) => (status === 'cancelled' ? subject : []));
  const rows = waves.flatMap((wave, index) =>
    wave.map(({ subject, title, after, testsFirst }, place) => {
      const names = after.map((other) => {
        const { taskId, chainId } = parseTaskName(other);
        const name = chainId === parseTaskName(subject).chainId ? taskId : other;
        return cancelled.includes(other) ? `${name}, which is cancelled` : name;
      });
      const notes = [
        ...(testsFirst ? ['tests first'] : []),
        ...(names.length > 0 ? [`after ${names.join(', ')}`] : []),
      ];
      const note = notes.length > 0 ? paint.dim(` (${notes.join('; ')})`) : '';
      return [place === 0 ? paint.bold(`Wave ${index + 1}`) : '', subject, `${brief(title)}${note}`];
    }),
  );
  const more = graph.truncated ? '; "hookline task list" shows the rest' : '';
  return `${counted(rows.length, 'task')} in ${counted(waves.length, 'wave')}${more}\n${aligned(rows)}`;
}

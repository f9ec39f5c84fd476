import { expect, it } from '@jest/globals';
import { execaSync } from 'execa';
import type { EventOf } from 'hookline';

declare module 'hookline' {
  interface EventData {
    'deploy:finished': { url: string };
  }
}

// The type checker is what tests these.
export const narrowed = [
  (event: EventOf<'task:completed'>): string => event.data.task.title,
  (event: EventOf<'deploy:*'>): string => event.data.url,
  (event: EventOf<'file:*' | 'git:pushed'>): string =>
    event.type === 'git:pushed' ? event.data.commitHash : event.data.fileName,
  // @ts-expect-error A task's event has no file.
  (event: EventOf<'task:completed'>): unknown => event.data.fileName,
];

it('loads neither Nest, the store nor a validator', () => {
  const script = "const { connect } = await import('hookline'); console.log(typeof connect)";
  const { stdout, stderr } = execaSync(process.execPath, ['--input-type=module', '--eval', script], {
    env: { NODE_DEBUG: 'esm' },
  });
  const packages = new Set(stderr.match(/(?<=node_modules\/)[@\w-]+/g));
  expect(stdout).toBe('function');
  expect(packages).toContain('env-paths');
  expect(
    ['@nestjs', 'typeorm', 'pg', '@electric-sql', 'nats', 'zod', 'class-validator'].filter((name) =>
      packages.has(name),
    ),
  ).toEqual([]);
});

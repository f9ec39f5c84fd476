import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { Deployment, MODES } from '../test/harness/deployment.js';
import { prune } from '../test/harness/maintenance.js';
import { milliseconds } from './measures.js';
import { HOOKS, serveWithSdk, throughput } from './workload.js';

/**
 * `npm run bench:retention -- [--mode embedded] [--rounds 10] [--executions 10000]` runs executions and prunes them, round
 * after round, and prints the store's size on disk for each. It needs GNU `du`.
 */

const { values } = parseArgs({
  options: {
    mode: { type: 'string', default: 'embedded' },
    rounds: { type: 'string', default: '10' },
    executions: { type: 'string', default: '10000' },
  },
});
const mode = MODES.find((each) => each === values.mode);
if (!mode) throw new Error(`--mode must be ${MODES.join(' or ')}`);

const deployment = new Deployment(mode, { files: HOOKS });
try {
  await deployment.start();
  const handler = serveWithSdk(deployment);
  console.log(JSON.stringify({ round: 0, ...(await sizes()) }));
  for (let round = 1; round <= Number(values.rounds); round++) {
    await throughput(deployment, Number(values.executions));
    const { tablesMB: fullMB } = await sizes();
    let pruned = 0;
    const took = await milliseconds(async () => {
      ({ executions: pruned } = await prune(deployment.api));
    });
    if (pruned !== Number(values.executions)) throw new Error(`only ${pruned} executions were pruned`);
    console.log(
      JSON.stringify({ round, fullMB, ...(await sizes()), pruneSeconds: Math.round(took / 100) / 10 }),
    );
  }
  await handler.close();
} finally {
  await deployment.destroy();
}

async function sizes(): Promise<{ tablesMB: number; logMB: number }> {
  const folder =
    mode === 'embedded'
      ? deployment.repo.path('.git/hookline/data/pglite')
      : (await execa('psql', ['-XAtc', 'show data_directory', deployment.servers.postgres.url])).stdout;
  const megabytes = async (name: string): Promise<number> =>
    Math.round(parseInt((await execa('du', ['-sb', `${folder}/${name}`])).stdout) / 1e5) / 10;
  return { tablesMB: await megabytes('base'), logMB: await megabytes('pg_wal') };
}

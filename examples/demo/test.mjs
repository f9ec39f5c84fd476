// The repository's tests: every module must load, and those in `tests/` must pass.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

function fail(why) {
  console.log(why);
  process.exitCode = 1;
}

for (const file of readdirSync('src'))
  await import(`./src/${file}`).catch(({ message }) => fail(`src/${file}: ${message}`));

for (const file of readdirSync('tests')) {
  const { status, stdout } = spawnSync(process.execPath, [`tests/${file}`], { encoding: 'utf8' });
  if (status !== 0) fail(stdout);
}

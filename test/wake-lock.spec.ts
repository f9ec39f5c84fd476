import { afterAll, expect, it } from '@jest/globals';
import { Deployment } from './harness/deployment.js';
import { scriptedTeam, TEAM_FILES, teamConfig } from './harness/scripted-team.js';
import { until } from './harness/until.js';

const hookline = new Deployment('embedded', {
  files: { ...TEAM_FILES, '.hookline/config.yaml': teamConfig({ verify: ['test "$CI" = true'] }) },
});
const { repo } = hookline;
afterAll(() => hookline.destroy());

it('keeps the machine awake while there is work, but not after a kill -9 or when the work is done @slow', async () => {
  // These stand in for the system's programs, so that no test reaches the real ones.
  for (const name of ['systemd-inhibit', 'caffeinate'])
    repo.script(`../bin/${name}`, 'echo held >> $HOME/awake; cat; echo released >> $HOME/awake');
  Object.assign(repo.env, { PATH: `${repo.path('../bin')}:${process.env.PATH}`, HOOKLINE_KEEP_AWAKE: 'on' });
  await hookline.start();
  repo.commit('Start');
  const { does, signal } = scriptedTeam(hookline);
  const saw = (...lines: string[]) =>
    until(lines.join(), () => repo.lines('../awake').join() === lines.join());

  does('impl', 'a', 'await morning; touch a.txt; submit');
  await hookline.api.tasks.add({ id: 'a', title: 'A' });
  await saw('held');
  await hookline.crashAll();
  await saw('held', 'released', 'held');
  signal('morning');
  await hookline.taskReaches('a', 'done');
  await until('the release', async () => {
    await hookline.api.emit({ type: 'clock:ticked' });
    return repo.lines('../awake').length === 4;
  });
  expect(repo.lines('../awake')).toEqual(['held', 'released', 'held', 'released']);
});

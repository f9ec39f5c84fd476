import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { connect } from 'nats';
import { Hookline } from '#sdk';
import { composeConfig, fromCompose, fromKubernetes, manifests, SECRETS } from './deploy/containers.js';
import { Stage } from './deploy/stage.js';
import { until } from './harness/until.js';

const HOOKS = `
hooks:
  - trigger: job:run
    actions:
      - { type: command, command: hookline emit job:ran }
      - { type: git, operation: commit, messageTemplate: Run }
      - { type: spawn_agent, role: review }
      - { type: post_message, target: review, content: done }
`;

it.each(['POSTGRES_PASSWORD', 'NATS_PASSWORD', 'LISTENER_PASSWORD', 'TOKEN'])(
  'has no default for %s',
  async (name) => {
    await expect(
      composeConfig({ ...SECRETS, HOOKLINE_WORKSPACE: '/repository', [`HOOKLINE_${name}`]: '' }),
    ).rejects.toThrow(`HOOKLINE_${name} is missing a value`);
  },
);

it.each([
  [{}, '/code/shop'],
  [{ HOOKLINE_MOUNT: '/code' }, '/code'],
])("works in the repository at the host's own path, with %j", async (env, mounted) => {
  const { services } = await composeConfig({ ...SECRETS, HOOKLINE_WORKSPACE: '/code/shop', ...env });
  for (const name of ['watcher', 'command-worker', 'agent-spawner', 'git-worker'])
    expect(services[name]).toMatchObject({
      working_dir: '/code/shop',
      volumes: [
        { source: mounted, target: mounted },
        { source: '/code/shop', target: '/workspace' },
        { source: '/code/shop.worktrees', target: '/code/shop.worktrees' },
      ],
    });
});

it('gives a persistent volume to one pod alone, and none to a remote container', async () => {
  const withClaims = (await manifests('Deployment')).filter(({ spec }) =>
    spec.template.spec.volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim),
  );
  expect(withClaims).toMatchObject([{ spec: { replicas: 1 } }]);
  const remote = [...(await fromCompose()), ...(await fromKubernetes())].filter(({ argv }) =>
    argv.includes('--remote'),
  );
  expect(remote.map(({ hasWorkspace }) => hasWorkspace)).toEqual(Array(6).fill(false));
});

describe.each([
  ['Compose', fromCompose],
  ['Kubernetes', fromKubernetes],
])("%s's commands and environments", (_, read) => {
  const stage = new Stage();
  let api: Hookline;

  beforeAll(async () => {
    await stage.start(await read(), { '.hookline/hooks.yaml': HOOKS });
    api = new Hookline({
      url: `http://${stage.addressOf('orchestrator')}:7433`,
      token: SECRETS.HOOKLINE_TOKEN,
    });
  });
  afterAll(() => stage.destroy());

  it('run a hook on every kind of worker, while a listener hears events and nothing else', async () => {
    const servers = stage.addressOf('nats');
    await expect(connect({ servers })).rejects.toThrow('Authorization Violation');
    const listener = await connect({
      servers,
      reconnect: false,
      user: 'listener',
      pass: SECRETS.HOOKLINE_LISTENER_PASSWORD,
    });
    const heard: string[] = [];
    listener.subscribe('>', { callback: (_, { subject }) => void heard.push(subject) });
    await expect(listener.request('hookline.ingest', '{"type":"job:run"}')).rejects.toThrow(
      /permissions.violation/i,
    );

    await until(
      'three remote workers',
      async () => (await api.status()).workers.filter(({ remote }) => remote).length === 3,
    );
    expect(
      (await api.status()).needsYou.filter(({ kind }) => ['service', 'definition'].includes(kind)),
    ).toEqual([]);
    await api.emit({ type: 'job:run' });
    const { status, error } = await until('the hook to end', async () =>
      (await api.executions.list()).items.find(({ completedAt }) => completedAt),
    );
    expect({ status, error }).toEqual({ status: 'succeeded' });
    await until('the last event', () => heard.includes('hookline.events.execution.succeeded'));
    await listener.close();
    expect(stage.repo.git('log', '--format=%s')).toBe('Run\nStart');
    expect(heard).toContain('hookline.events.job.ran');
    expect(heard.filter((subject) => !subject.startsWith('hookline.events.'))).toEqual([]);
  });

  it("take GitHub's signed deliveries", async () => {
    const body = '{"zen":"Keep it simple."}';
    const digest = createHmac('sha256', SECRETS.HOOKLINE_GITHUB_WEBHOOK_SECRET).update(body).digest('hex');
    const answer = await fetch(`${api.connection.url}/v1/webhooks/github`, {
      method: 'POST',
      body,
      headers: {
        'content-type': 'application/json',
        'x-github-event': 'ping',
        'x-github-delivery': 'one',
        'x-hub-signature-256': `sha256=${digest}`,
      },
    });
    expect([answer.ok, await answer.text()]).toEqual([true, expect.any(String)]);
  });

  it('report each metric that KEDA watches, and no other demand but of guards and of the pod with the repository', async () => {
    const answer = await fetch(`http://${stage.addressOf('orchestrator')}:7433/metrics`, {
      headers: { authorization: `Bearer ${SECRETS.HOOKLINE_TOKEN}` },
    });
    const reported = (await answer.text()).match(
      /^hookline_queue_demand\{queue="(?!guards-|(file_move|notify|mcp|git|github|landing)").*\}/gm,
    );
    const watched = (await manifests('ScaledObject'))
      .flatMap(({ spec }) => spec.triggers)
      .map(({ metadata }) => metadata.valueLocation);
    expect(reported?.sort()).toEqual(watched.sort());
  });

  it('stop cleanly on SIGTERM', async () => {
    const [, ...services] = stage.programs;
    expect(await Promise.all(services.map((program) => program.stop()))).toEqual(services.map(() => 0));
  });
});

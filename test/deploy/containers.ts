import { join } from 'node:path';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { PACKAGE_DIR } from '#workspace';

/** What an orchestrator of containers would start, as its own tool reads the files. */
export interface Container {
  name: string;
  /** The host name by which the others reach it. */
  host?: string;
  argv: string[];
  env: Record<string, string>;
  hasWorkspace: boolean;
  /** Succeeds when it is ready. */
  probe: string[];
}

/** They start with digits, which NATS takes for a number unless they are quoted. */
export const SECRETS = {
  HOOKLINE_POSTGRES_PASSWORD: '1e5a0b',
  HOOKLINE_NATS_PASSWORD: '2e5c1d',
  HOOKLINE_LISTENER_PASSWORD: '3e5e2f',
  HOOKLINE_TOKEN: '4e5a3b',
  HOOKLINE_METRICS_TOKEN: '5e5c4d',
  HOOKLINE_WORKER_TOKEN: 'made-once-the-api-is-up',
  HOOKLINE_GITHUB_WEBHOOK_SECRET: '6e5e5f',
};

interface ComposeService {
  build?: object;
  command?: string[] | null;
  environment: Record<string, string>;
  working_dir?: string;
  volumes?: { source: string; target: string }[];
  healthcheck: { test: string[] };
}

export async function composeConfig(env: NodeJS.ProcessEnv) {
  const options = { cwd: PACKAGE_DIR, env: { PATH: process.env.PATH, ...env }, extendEnv: false };
  const { stdout } = await execa(
    'docker-compose',
    ['--env-file=/dev/null', 'config', '--format=json'],
    options,
  );
  return JSON.parse(stdout) as { services: Record<string, ComposeService> };
}

export async function fromCompose(): Promise<Container[]> {
  const { services } = await composeConfig({ ...SECRETS, HOOKLINE_WORKSPACE: '/repository' });
  return Object.entries(services).flatMap(([name, { build, command, environment, volumes, healthcheck }]) =>
    command
      ? {
          name,
          host: name,
          argv: build ? ['hookline', ...command] : command,
          env: environment,
          hasWorkspace: volumes?.some(({ target }) => target === '/workspace') ?? false,
          probe: healthcheck.test.slice(1),
        }
      : [],
  );
}

export interface Manifest {
  kind: string;
  metadata: { name: string };
  spec: {
    selector: { service?: string };
    triggers: { metadata: Record<string, string> }[];
    template: { spec: { containers: PodContainer[]; volumes?: { persistentVolumeClaim?: object }[] } };
  };
}

interface PodContainer {
  command?: string[];
  args: string[];
  env: { name: string; value?: string; valueFrom?: { secretKeyRef: { key: string } } }[];
  ports?: { name: string; containerPort: number }[];
  volumeMounts?: { mountPath: string }[];
  readinessProbe: { httpGet: { path: string; port: number | string } };
}

export async function manifests(kind: string): Promise<Manifest[]> {
  const { stdout } = await execa('kubectl', ['kustomize', join(PACKAGE_DIR, 'deploy')]);
  return parseAllDocuments(stdout)
    .map((document) => document.toJS() as Manifest)
    .filter((manifest) => manifest.kind === kind);
}

export async function fromKubernetes(): Promise<Container[]> {
  const secret: Record<string, string> = {
    ...SECRETS,
    HOOKLINE_NATS_URL: `nats://hookline:${SECRETS.HOOKLINE_NATS_PASSWORD}@nats:4222`,
    HOOKLINE_DATABASE_URL: 'postgres://hookline@postgres:5432/hookline',
  };
  const services = await manifests('Service');
  const all = (await manifests('Deployment')).flatMap(({ metadata: { name }, spec }) =>
    spec.template.spec.containers.map((container) => ({ ...container, name })),
  );
  return all.map(
    ({ name, command = ['hookline'], args, ports, volumeMounts, readinessProbe, ...container }) => {
      const env: Record<string, string> = {};
      for (const { name, value, valueFrom } of container.env)
        env[name] =
          value?.replace(/\$\((\w+)\)/, (_, other: string) => env[other] ?? '') ??
          secret[valueFrom?.secretKeyRef.key ?? ''] ??
          '';
      const { path, port } = readinessProbe.httpGet;
      return {
        name,
        host: services.find((service) => service.spec.selector.service === name)?.metadata.name,
        argv: [...command, ...args],
        env,
        hasWorkspace: volumeMounts?.some(({ mountPath }) => mountPath === '/workspace') ?? false,
        probe: [
          'curl',
          '--fail',
          `http://127.0.0.1:${ports?.find((each) => each.name === port)?.containerPort ?? port}${path}`,
        ],
      };
    },
  );
}

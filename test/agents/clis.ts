import { join } from 'node:path';
import envPaths from 'env-paths';
import { execaSync } from 'execa';
import { VENDORS } from '#contracts';
import type { Vendor } from '#contracts';
import { cached } from '../harness/cache.js';
import type { Refusal } from '../harness/fake-models.js';
import type { Reply } from '../harness/model-wires.js';

/** What it takes to run one of the real CLIs against a stub model. */
export interface Cli {
  package: string;
  version: string;
  /** Points it at the stub and at a home of its own, with telemetry and update checks off. */
  setUp(url: string, home: string): { env: Record<string, string>; files?: Record<string, string> };
  shell(command: string): Reply;
  tool(server: string, tool: string, input?: object): Reply;
  /** What its provider answers at a usage limit that resets at this second since the epoch. */
  limit(resetsAt: number): Refusal;
}

export const CLIS: Record<Vendor, Cli> = {
  claude: {
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    setUp: (url, home) => ({
      env: {
        ANTHROPIC_BASE_URL: new URL(url).origin,
        // Only a subscription has limits with a reset.
        CLAUDE_CODE_OAUTH_TOKEN: 'stub-token',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CONFIG_DIR: home,
      },
    }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    tool: (server, tool, input = {}) => ({ tool: `mcp__${server}__${tool.replace('.', '_')}`, input }),
    limit: (resetsAt) => ({
      status: 429,
      headers: {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': String(resetsAt),
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      },
      body: { type: 'error', error: { type: 'rate_limit_error', message: 'At the limit' } },
    }),
  },
  codex: {
    package: '@openai/codex',
    version: '0.177.3',
    setUp: (url, home) => ({
      env: { CODEX_HOME: home },
      files: {
        'config.toml': [
          'model = "stub"',
          'model_provider = "stub"',
          `model_providers.stub = { name = "stub", base_url = "${url}", wire_api = "responses" }`,
          'check_for_update_on_startup = false',
          'analytics.enabled = false',
          'features.plugins = false',
        ].join('\n'),
      },
    }),
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    tool: (server, tool, input = {}) => ({
      namespace: `mcp__${server}`,
      tool: tool.replace('.', '_'),
      input,
    }),
    limit: (resetsAt) => ({
      status: 429,
      body: { error: { type: 'usage_limit_reached', resets_at: resetsAt } },
    }),
  },
  copilot: {
    package: '@github/copilot',
    version: '1.0.102',
    setUp: (url, home) => ({
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_MODEL: 'gpt-4.1',
        COPILOT_HOME: home,
      },
    }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'A command' } }),
    tool: (server, tool, input = {}) => ({ tool: `${server}-${tool.replace('.', '-')}`, input }),
    limit: () => ({
      status: 429,
      headers: { 'retry-after': '3600' },
      body: { error: { message: 'At the limit' } },
    }),
  },
  gemini: {
    package: '@google/gemini-cli',
    version: '0.72.0',
    setUp: (url, home) => ({
      env: {
        GOOGLE_GEMINI_BASE_URL: new URL(url).origin,
        GEMINI_API_KEY: 'stub-key',
        // With no model named, Gemini first asks another model to choose one.
        GEMINI_MODEL: 'gemini-2.5-flash',
        GEMINI_CLI_HOME: home,
      },
      files: {
        '.gemini/settings.json': JSON.stringify({
          security: { auth: { selectedType: 'gemini-api-key' } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          telemetry: { enabled: false },
        }),
      },
    }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    tool: (server, tool, input = {}) => ({ tool: `mcp_${server}_${tool}`, input }),
    limit: () => ({
      status: 429,
      body: {
        error: {
          ...{ code: 429, status: 'RESOURCE_EXHAUSTED', message: 'At the limit' },
          details: [
            {
              '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
              violations: [{ quotaId: 'RequestsPerDay' }],
            },
          ],
        },
      },
    }),
  },
};

/** The arguments with which a CLI speaks the Agent Client Protocol. */
const ACP_MODES = { copilot: ['--acp'], gemini: ['--acp', '--skip-trust'] };

/** Each CLI on its own runner, and those that can be on the `acp` runner. */
export const AGENTS: { name: string; vendor: Vendor; acpArgs?: string[] }[] = [
  ...VENDORS.map((vendor) => ({ name: vendor, vendor })),
  ...Object.entries(ACP_MODES).map(([vendor, acpArgs]) => ({
    name: `${vendor}-acp`,
    vendor: vendor as Vendor,
    acpArgs,
  })),
];

/** The CLIs take about a gigabyte, so all of a user's checkouts share them. */
const CACHE = envPaths('hookline-tests', { suffix: '' }).cache;

/** The path of a CLI's program. The first call installs it from npm. */
export function installed(vendor: Vendor): string {
  const { package: name, version } = CLIS[vendor];
  const install = (scratch: string): string => {
    const prefix = join(scratch, 'cli');
    execaSync('npm', ['install', '--prefix', prefix, '--no-audit', '--no-fund', `${name}@${version}`]);
    return 'cli';
  };
  return join(cached(`${vendor}-${version}`, install, CACHE), 'node_modules/.bin', vendor);
}

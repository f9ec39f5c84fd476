import { basename } from 'node:path';
import { isVendor, VENDORS } from '#contracts';
import type { Runner, Vendor } from '#contracts';
import type { Variables } from '#contracts/task-environment';

/** On Linux a CLI that keeps its sign-in in the keyring reaches that through the session's bus. */
const KEYRING = 'DBUS_SESSION_BUS_ADDRESS';
const GOOGLE_CLOUD = [
  'GOOGLE_APPLICATION_CREDENTIALS',
  'GOOGLE_CLOUD_*',
  'GCLOUD_PROJECT',
  'CLOUDSDK_CONFIG',
];

const OWN: Record<Vendor, string[]> = {
  claude: [
    ...[
      'ANTHROPIC_!(ADMIN_*)',
      'CLAUDE_*',
      'DISABLE_*',
      'IS_SANDBOX',
      'USE_BUILTIN_RIPGREP',
      'API_TIMEOUT_MS',
    ],
    ...['MAX_{THINKING,MCP_OUTPUT}_TOKENS', 'MCP_{,TOOL_}TIMEOUT', 'BASH_{DEFAULT,MAX}_*'],
  ],
  codex: ['OPENAI_!(ADMIN_*)', 'CODEX_*', KEYRING],
  copilot: ['COPILOT_*', 'GITHUB_COPILOT_*', 'GH_HOST', KEYRING],
  gemini: ['GEMINI_*', 'GOOGLE_{GEMINI,GENAI}_*', 'GOOGLE_CLOUD_{PROJECT,PROJECT_ID,LOCATION}', KEYRING],
};

/** A cloud's credentials open much more than a model, so a CLI gets them only if a variable tells it to use that cloud. */
const CLOUDS: Partial<Record<Vendor, Record<string, string[]>>> = {
  claude: {
    CLAUDE_CODE_USE_BEDROCK: ['AWS_*'],
    CLAUDE_CODE_USE_VERTEX: [...GOOGLE_CLOUD, 'CLOUD_ML_REGION', 'VERTEX_REGION_*'],
    CLAUDE_CODE_USE_FOUNDRY: ['AZURE_{CLIENT,TENANT,FEDERATED}_*'],
  },
  gemini: { GOOGLE_GENAI_USE_VERTEXAI: [...GOOGLE_CLOUD, 'GOOGLE_API_KEY', 'GOOGLE_VERTEX_*'] },
};

/** An `acp` or `command` runner counts as the CLI that it is seen to start. */
export function vendorOf({ type, command }: Runner): Vendor | undefined {
  const [program = ''] = command[1] === '-c' ? (command[2]?.split(/\s/) ?? []) : command;
  return isVendor(type) ? type : VENDORS.find((each) => basename(program).split('-')[0] === each);
}

/** The names are globs. */
export function ownVariables(runner: Runner, inherited: Variables): string[] {
  const vendor = vendorOf(runner);
  return vendor
    ? [...OWN[vendor], ...cloudsInUse(CLOUDS[vendor] ?? {}, { ...inherited, ...runner.env })]
    : [];
}

/** The entries of each cloud whose variable is on. */
export function cloudsInUse(clouds: Record<string, string[]>, env: Variables): string[] {
  return Object.entries(clouds).flatMap(([name, entries]) =>
    /^(1|true|yes|on)$/i.test(env[name] ?? '') ? entries : [],
  );
}

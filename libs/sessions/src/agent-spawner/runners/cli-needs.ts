import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, stringify } from 'smol-toml';
import type { JsonObject, Vendor } from '#contracts';

/** What a CLI needs in the sandbox. Paths are from its home. */
export interface CliNeeds {
  /** The variable that names its home, and the home's usual path from the user's. */
  home: [variable: string, usual: string];
  /** Copied without the named keys. Its own MCP servers would run inside, with their credentials in the agent's reach. */
  settings: Record<string, string[]>;
  /** Files of settings that are in the user's home folder while the variable is not set. */
  beside?: string[];
  /** It rewrites this file when it refreshes its sign-in, after which the old one no longer works. */
  signIn?: string;
  read: string[];
  conversations: (cwd: string) => string[];
  /** Among the conversations, what the user's own terminal runs. */
  frozen?: string[];
  env?: Record<string, string>;
  hosts: string[];
  /** The further hosts of a cloud, by the variable that chooses it. */
  clouds?: Record<string, string[]>;
  /** It calls these for statistics and updates, and works without. */
  idleHosts: string[];
}

const words = (text: string): string[] => text.split(' ');
/** Claude Code shortens the name of a longer folder with a hash of its own. */
const LONGEST_PROJECT_NAME = 200;

export const CLI_NEEDS: Record<Vendor, CliNeeds> = {
  claude: {
    home: ['CLAUDE_CONFIG_DIR', '.claude'],
    // Its own sandbox cannot start inside another.
    settings: { 'settings.json': ['sandbox'], '.claude.json': ['mcpServers', 'projects'] },
    beside: ['.claude.json'],
    signIn: '.credentials.json',
    read: words('CLAUDE.md rules agents commands skills hooks plugins output-styles'),
    conversations: (cwd) => {
      const name = cwd.replace(/[^a-z\d]/gi, '-');
      return [name.length > LONGEST_PROJECT_NAME ? 'projects' : `projects/${name}`];
    },
    hosts: words('api.anthropic.com platform.claude.com console.anthropic.com claude.ai'),
    clouds: {
      CLAUDE_CODE_USE_BEDROCK: ['*.amazonaws.com'],
      CLAUDE_CODE_USE_VERTEX: ['*.googleapis.com'],
      CLAUDE_CODE_USE_FOUNDRY: ['*.services.ai.azure.com', 'login.microsoftonline.com'],
    },
    idleHosts: words(
      'anthropic.com claude.ai claude.com sentry.io datadoghq.com statsigapi.net growthbook.io',
    ),
  },
  codex: {
    home: ['CODEX_HOME', '.codex'],
    settings: { 'config.toml': ['mcp_servers', 'notify'] },
    signIn: 'auth.json',
    read: words('*.config.toml AGENTS.md AGENTS.override.md hooks.json hooks agents prompts rules/* skills'),
    conversations: () => ['sessions'],
    hosts: words('api.openai.com auth.openai.com chatgpt.com'),
    idleHosts: words('chatgpt.com oaiusercontent.com sentry.io'),
  },
  copilot: {
    home: ['COPILOT_HOME', '.copilot'],
    settings: { 'config.json': [], 'settings.json': ['sandbox'] },
    read: words('copilot-instructions.md instructions agents skills hooks installed-plugins'),
    conversations: () => ['session-state'],
    hosts: words('*.githubcopilot.com api.github.com'),
    idleHosts: words('collector.github.com exp-tas.com applicationinsights.azure.com visualstudio.com'),
  },
  gemini: {
    home: ['GEMINI_CLI_HOME', '.'],
    settings: {
      '.gemini/settings.json': ['mcpServers'],
      // Google keeps a refresh token valid, so a refreshed sign-in need not go back.
      '.gemini/oauth_creds.json': [],
      '.gemini/google_accounts.json': [],
    },
    read: [
      '.agents',
      ...words('.env GEMINI.md agents commands skills hooks policies extensions').map(
        (name) => `.gemini/${name}`,
      ),
    ],
    conversations: () => ['.gemini/tmp', '.gemini/history'],
    frozen: ['.gemini/tmp/bin'],
    // In a terminal, long lines are broken, and with them the path that an error names.
    env: { GEMINI_SANDBOX: 'false', GEMINI_PTY_INFO: 'child_process' },
    hosts: ['generativelanguage', 'cloudcode-pa', 'oauth2', 'www'].map((name) => `${name}.googleapis.com`),
    clouds: { GOOGLE_GENAI_USE_VERTEXAI: ['*.googleapis.com'] },
    idleHosts: ['play.googleapis.com'],
  },
};

export function withoutKeys(name: string, text: string, keys: string[]): string {
  if (keys.length === 0) return text;
  const isToml = name.endsWith('.toml');
  const body = text.replace(/^\uFEFF/, '');
  const settings = ((isToml ? parseToml(body) : parseJsonc(body)) ?? {}) as JsonObject;
  const kept = Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key)));
  return isToml ? stringify(kept) : JSON.stringify(kept);
}

/** The addresses of the providers that variables or a file of settings name. */
export function providersIn(text: string): string[] {
  return Array.from(
    text.matchAll(/(?:base_?url|endpoint)\w*\W{1,6}(https?:\/\/[^\s"',]+)/gi),
    ([, url = '']) => url,
  );
}

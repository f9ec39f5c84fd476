import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import type { ParseError } from 'jsonc-parser';
import { isJsonObject } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { scratchIn } from '../scratch.js';
import type { LaunchOptions } from './adapter.js';

const SETTINGS = 'settings.json';
/** Where Gemini keeps its conversations, which must outlast the session. */
const CONVERSATION_FOLDERS = ['tmp', 'history'];
/** What Gemini reads in a home beside `.gemini`. */
const READ_BESIDE_SETTINGS = ['.env', '.agents'];

export interface GeminiHome {
  home: string;
  settingsFile: string;
  userSettings: JsonObject;
}

/**
 * Gemini has no flag for MCP servers or settings, and takes a file of system settings only from root. So each run gets a
 * home of its own, which links to all that is in the user's but for the settings.
 */
export function makeGeminiHome({ env, folder }: LaunchOptions): GeminiHome {
  const [own, home] = [
    resolve(env.GEMINI_CLI_HOME || env.HOME || homedir()),
    join(scratchIn(folder), 'gemini'),
  ];
  for (const name of CONVERSATION_FOLDERS) mkdirSync(join(own, '.gemini', name), { recursive: true });
  rmSync(home, { recursive: true, force: true });
  mkdirSync(join(home, '.gemini'), { recursive: true });
  const inside = readdirSync(join(own, '.gemini')).filter((name) => name !== SETTINGS);
  for (const path of [...READ_BESIDE_SETTINGS, ...inside.map((name) => join('.gemini', name))])
    if (existsSync(join(own, path))) symlinkSync(join(own, path), join(home, path));
  return {
    home,
    settingsFile: join(home, '.gemini', SETTINGS),
    userSettings: readSettings(join(own, '.gemini', SETTINGS)),
  };
}

function readSettings(file: string): JsonObject {
  const text = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  const errors: ParseError[] = [];
  const settings = parse(text || '{}', errors, { allowTrailingComma: true }) as Json;
  if (errors.length > 0 || !isJsonObject(settings))
    throw new Error(`Gemini's settings in ${file} are not a JSON object; correct that file`);
  return settings;
}

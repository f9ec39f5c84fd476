import { z } from 'zod';
import { count, keyword, list, mapping, word } from './fields.js';
import type { Access, SandboxChoice } from './sandbox.js';

const HOST = /^((\*\.)?[a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:]+\])(:[1-9]\d{0,4})?$/;

const host = word
  .transform((value) => value.toLowerCase())
  .refine(
    (value) => HOST.test(value),
    'must be a host such as api.example.com, *.example.com or example.com:8443, with no scheme or path',
  )
  .refine(
    (value) => !/^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])(:|$)/.test(value),
    'is this machine; allow the port of its server instead',
  );

const path = word
  .refine(
    (value) => !/\{\{|[$*?\0\n]/.test(value),
    'must be a plain path, with no wildcard, template or variable',
  )
  .refine((value) => !/^~[^/]/.test(value), 'can start with "~/", but not with another user\'s home')
  .refine((value) => !/^\/+$/.test(value), 'would open the whole machine; name a folder');

const port = count(1, 65_535);

export const variableGlob = word
  .refine(
    (glob) => /^[A-Za-z_*?][\w*?]*$/.test(glob),
    'must be a variable\'s name, in which "*" and "?" are wildcards',
  )
  .refine(
    (glob) => !glob.startsWith('HOOKLINE_'),
    "is one of Hookline's own settings, which nothing inherits",
  );

export const ACCESS_VALUES: Record<Access['kind'], z.ZodType<string | number>> = {
  host,
  read: path,
  write: path,
  port,
  env: variableGlob,
};

export const sandboxSwitch = keyword(['on', 'off'], { true: 'on', false: 'off' });

/** A lone word is read under the setting's own name, so that a mistake in it is reported by that name. */
export const sandboxChoice = z
  .preprocess(
    (value) => (typeof value === 'object' ? value : { sandbox: value }),
    mapping({
      sandbox: sandboxSwitch.optional(),
      hosts: list(host).default([]),
      read: list(path).default([]),
      write: list(path).default([]),
      ports: list(port).default([]),
    }),
  )
  .transform(({ sandbox, ...settings }): SandboxChoice => (sandbox === 'off' ? 'off' : settings))
  .meta({ type: ['object', 'string', 'boolean'] });

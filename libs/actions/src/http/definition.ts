import { z } from 'zod';
import type { Json, JsonObject } from '#contracts';
import { HOST_RULE } from '#templates';
import type { Renderer } from '#templates';
import { keyword, mapping, text, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

const FORM = 'application/x-www-form-urlencoded';
const SECRET = /\{\{?\s*secrets\.\w+\s*\}\}?/g;

const url = word
  .refine((given) => /^(https?:\/\/.|\{)/i.test(given), 'must start with http:// or https://')
  .refine(
    (given) => !/^(https?:\/\/)?[^/?#]*\{(?!\{#)/i.test(given.replace(SECRET, 'host/')),
    `is refused: ${HOST_RULE}`,
  );

const headerName = word.pipe(
  z
    .string()
    .regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be a header's name")
    .toLowerCase(),
);

export const http = defineAction({
  type: 'http',
  service: 'messenger',
  repeatable: false,
  isRecorded: false,
  timeout: { usual: 30_000, least: 1, most: 300_000 },
  fields: mapping({
    url,
    method: keyword(['get', 'head', 'post', 'put', 'patch', 'delete']).optional(),
    headers: z.record(headerName, text).default({}),
    body: (z.unknown() as z.ZodType<Json>).optional(),
  }).refine(({ method = '', body }) => body === undefined || !['get', 'head'].includes(method), {
    path: ['body'],
    error: 'cannot be sent with GET or HEAD',
  }),
  render: ({ url, body, method = body === undefined ? 'get' : 'post', headers: templates }, renderer) => {
    const headers = renderer.texts(templates);
    if (body !== undefined) headers['content-type'] ??= defaultContentType(body);
    return {
      url: renderer.url(url),
      method: method.toUpperCase(),
      headers,
      body:
        body === undefined
          ? undefined
          : encodeBody(body, headers['content-type']?.toLowerCase() ?? '', renderer),
    };
  },
});

function defaultContentType(body: Json): string {
  const isJson = typeof body !== 'string' || /^\s*(\{\s*"|\[\s*["{]|\{\{\s*json\s)/.test(body);
  return isJson ? 'application/json' : 'text/plain; charset=utf-8';
}

/** Values are escaped as the content type needs, so none can add a field. */
function encodeBody(body: Json, type: string, renderer: Renderer): string {
  if (typeof body === 'string')
    return renderer[type.includes('json') ? 'json' : type.startsWith(FORM) ? 'form' : 'text'](body);
  const filled = renderer.data({ body }).body;
  if (!type.startsWith(FORM)) return JSON.stringify(filled);
  const asField = (value: Json | undefined): string =>
    typeof value === 'string' ? value : JSON.stringify(value);
  return String(
    new URLSearchParams(
      Object.entries(filled as JsonObject).map(([name, value]): [string, string] => [name, asField(value)]),
    ),
  );
}

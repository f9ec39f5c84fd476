import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { execaSync } from 'execa';
import { cached } from './cache.js';

const VERSION = '24.0.0';

type Operation = {
  operationId: string;
  parameters?: object[];
  requestBody?: object;
  responses: Record<string, object>;
};

/** GitHub's OpenAPI description. Its package is over 400 MB unpacked, so only this file of it is kept. */
function description(): { paths: Record<string, Record<string, Operation | undefined>>; components: object } {
  const file = cached(`github-openapi-${VERSION}.json`, (cwd) => {
    const wanted = 'package/generated/api.github.com.json';
    const { stdout } = execaSync('npm', [
      'pack',
      '--silent',
      '--pack-destination',
      cwd,
      `@octokit/openapi@${VERSION}`,
    ]);
    execaSync('tar', ['-xzf', stdout.trim(), wanted], { cwd });
    return wanted;
  });
  const converted = cached(`github-schemas-${VERSION}.json`, (scratch) => {
    writeFileSync(
      join(scratch, 'api.json'),
      JSON.stringify(JSON.parse(readFileSync(file, 'utf8'), withoutNullable)),
    );
    return 'api.json';
  });
  return JSON.parse(readFileSync(converted, 'utf8')) as never;
}

/** OpenAPI 3.0 lets `nullable` stand where JSON Schema's validators want a type beside it. */
function withoutNullable(_key: string, value: Record<string, unknown> | null): unknown {
  if (typeof value?.nullable !== 'boolean') return value;
  const schema = { ...value, nullable: undefined };
  return value.nullable ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

/** Checks requests and answers against that description. Each check throws what does not fit. */
export class GithubContract {
  private readonly api = description();
  private readonly ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  private readonly blanks = new Map<string, Record<string, unknown>>();
  private readonly paths = Object.entries(this.api.paths).map(([path, methods]) => ({
    pattern: new RegExp(`^${path.replace(/\{[\w-]+\}/g, '([^/]+)')}$`),
    methods,
  }));

  /** `params` are the variable parts of the path. */
  route(method: string, url: URL): { operation: Operation; params: string[] } {
    const found = this.paths
      .flatMap(({ pattern, methods }) => {
        const operation = methods[method.toLowerCase()];
        const match = operation && pattern.exec(url.pathname);
        return match ? { operation, params: match.slice(1).map(decodeURIComponent) } : [];
      })
      .sort((a, b) => a.params.length - b.params.length)[0];
    if (!found) throw new Error(`GitHub has no ${method} ${url.pathname}`);
    return found;
  }

  checkRequest({ parameters = [], requestBody }: Operation, query: URLSearchParams, body: object): void {
    const known = parameters.map(
      (each) => this.resolved(each) as { name: string; schema: { type?: string } },
    );
    for (const [name, value] of query) {
      const schema = known.find((each) => each.name === name)?.schema;
      if (!schema) throw new Error(`there is no parameter ${name}`);
      this.check(schema, schema.type === 'integer' ? Number(value) : value);
    }
    const schema: { properties?: object } | undefined = this.schemaOf(requestBody);
    const strays = Object.keys(body).filter(
      (key) => !schema || (schema.properties && !(key in schema.properties)),
    );
    if (strays.length > 0) throw new Error(`the body has no field ${strays.join()}`);
    if (schema) this.check(schema, body);
  }

  checkAnswer({ responses, operationId }: Operation, status: number, body: unknown): void {
    if (!responses[status]) throw new Error(`${operationId} never answers ${status}`);
    const schema = this.schemaOf(responses[status]);
    if (schema) this.check(schema, body);
  }

  /** The least value that fits one of its named schemas, for a fake to fill in. */
  blank(name: string): Record<string, unknown> {
    const schema = this.resolved({ $ref: `#/components/schemas/${name}` }) as { anyOf?: object[] };
    // The first choice of a schema that is nullable is null.
    const blank =
      this.blanks.get(name) ?? (this.least(schema.anyOf?.[1] ?? schema) as Record<string, unknown>);
    this.blanks.set(name, blank);
    return blank;
  }

  private least(given: object): unknown {
    const schema = this.resolved(given) as {
      type?: string;
      enum?: unknown[];
      anyOf?: object[];
      oneOf?: object[];
      allOf?: object[];
      required?: string[];
      properties?: Record<string, object>;
    };
    const [first] = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
    if (first) return this.least(first);
    if (schema.enum) return schema.enum[0];
    if (schema.type === 'object')
      return Object.fromEntries(
        (schema.required ?? []).map((key) => [key, this.least(schema.properties?.[key] ?? {})]),
      );
    return { string: '', integer: 0, number: 0, boolean: false, array: [] }[schema.type ?? ''] ?? null;
  }

  private schemaOf(part: object | undefined): object | undefined {
    const { content } = this.resolved(part ?? {}) as { content?: Record<string, { schema?: object }> };
    return content?.['application/json']?.schema;
  }

  private resolved(part: object): object {
    if (!('$ref' in part)) return part;
    return (part.$ref as string)
      .split('/')
      .slice(1)
      .reduce<object>((parent, key) => (parent as Record<string, object>)[key] as object, this.api);
  }

  private readonly validators = new Map<object, ReturnType<Ajv['compile']>>();

  private check(schema: object, value: unknown): void {
    const { schemas } = this.api.components as { schemas: object };
    if (!this.ajv.getSchema('github')) this.ajv.addSchema({ components: { schemas } }, 'github');
    const validate =
      this.validators.get(schema) ??
      this.ajv.compile(
        JSON.parse(JSON.stringify(schema).replaceAll('"#/components/', '"github#/components/')) as object,
      );
    this.validators.set(schema, validate);
    if (!validate(value)) throw new Error(this.ajv.errorsText(validate.errors));
  }
}

import Handlebars from 'handlebars';
import { LRUCache } from 'lru-cache';
import { messageOf, suggestion } from '#contracts';
import type { Json, JsonObject } from '#contracts';

export class TemplateError extends Error {}

export interface Placeholder {
  name: string;
  /** `{name}`, which stays as written unless the variable is known. */
  single: boolean;
  /** Inside `each` or `with`, where it may name a key of the current item instead of a variable. */
  scoped: boolean;
  /** In a block or its condition, so that the template can do without a value. */
  optional: boolean;
  isJson?: boolean;
}

export interface Template {
  placeholders: Placeholder[];
  isOnePlaceholder: boolean;
  expand(variables: JsonObject, write: (value: Json | undefined, placeholder: Placeholder) => string): string;
}

const BLOCKS = ['if', 'unless', 'each', 'with'];
const HELPERS = ['json', 'lookup'];
const SINGLE_BRACES = /(?<!\{)\{([A-Za-z_]\w*(?:\.[\w-]+)*)\}/;
const ESCAPE_HINT = 'to keep "{{" as text, write "\\{{"';

const cache = new LRUCache<string, Template>({ max: 5000 });

export function parseTemplate(source: string): Template {
  const template = cache.get(source) ?? compile(source);
  cache.set(source, template);
  return template;
}

/** Rewrites each placeholder into a call of one helper, so that the caller alone decides how a value is written. */
function compile(source: string): Template {
  const placeholders: Placeholder[] = [];
  let blocks = 0;

  const note = (expression: hbs.AST.Expression, scoped: boolean, single = false): number => {
    if (expression.type === 'SubExpression') {
      const { path, params } = expression as hbs.AST.SubExpression;
      if (!HELPERS.includes(path.original)) {
        throw new TemplateError(
          `unknown template helper "${path.original}"${suggestion(path.original, HELPERS)}`,
        );
      }
      if (params.length !== (path.original === 'json' ? 1 : 2)) {
        throw new TemplateError('write {{json value}} or {{lookup value key}}');
      }
      const [first = -1] = params.map((param) => note(param, scoped));
      Object.assign(placeholders[first] ?? {}, { isJson: path.original === 'json' });
      return first;
    }
    if (expression.type !== 'PathExpression')
      return placeholders.push({ name: 'text', single, scoped: true, optional: true }) - 1;
    const { parts, data } = expression as hbs.AST.PathExpression;
    return (
      placeholders.push({
        name: parts.join('.') || 'this',
        single,
        scoped: scoped || data,
        optional: blocks > 0,
      }) - 1
    );
  };

  const written = (node: hbs.AST.MustacheStatement, scoped: boolean, single = false): hbs.AST.Statement => {
    const value = node.params.length > 0 ? { ...node, type: 'SubExpression' } : node.path;
    const call = mustache(`$write ${note(value, scoped, single)}`);
    return { ...call, params: [...call.params, value], strip: node.strip } as hbs.AST.MustacheStatement;
  };

  const rewrite = (program: hbs.AST.Program | undefined, scoped: boolean): void => {
    if (!program) return;
    program.body = program.body.flatMap((node): hbs.AST.Statement[] => {
      if (node.type === 'CommentStatement') return [node];
      if (node.type === 'MustacheStatement') return [written(node as hbs.AST.MustacheStatement, scoped)];
      if (node.type === 'ContentStatement') {
        return (node as hbs.AST.ContentStatement).value.split(SINGLE_BRACES).flatMap((piece, index) => {
          if (index % 2 === 0) return piece === '' ? [] : [{ ...node, value: piece, original: piece }];
          return [written(mustache(`[${piece.replaceAll('.', '].[')}]`), scoped, true)];
        });
      }
      const block = node as hbs.AST.BlockStatement;
      const [condition, ...extra] = node.type === 'BlockStatement' ? block.params : [];
      if (!condition || extra.length > 0 || !BLOCKS.includes(block.path.original)) {
        throw new TemplateError(
          `a template block is one of ${BLOCKS.map((name) => `{{#${name} x}}`).join(', ')}`,
        );
      }
      blocks++;
      note(condition, scoped);
      rewrite(block.program, scoped || ['each', 'with'].includes(block.path.original));
      rewrite(block.inverse, scoped);
      blocks--;
      return [node];
    });
  };

  const program = parse(source);
  rewrite(program, false);
  const isOnePlaceholder = program.body.length === 1 && program.body[0]?.type === 'MustacheStatement';
  const run = Handlebars.compile(program, { noEscape: true, compat: true });

  return {
    placeholders,
    isOnePlaceholder,
    expand: (variables, write) =>
      run(variables, {
        allowProtoPropertiesByDefault: false,
        allowProtoMethodsByDefault: false,
        helpers: {
          json: (value: Json | undefined) => JSON.stringify(value),
          $write: (index: number, value: Json | undefined) =>
            write(value, placeholders[index] as Placeholder),
        },
      }),
  };
}

function parse(source: string): hbs.AST.Program {
  if (source.includes('\0')) throw new TemplateError('a template cannot hold a NUL character');
  try {
    // Handlebars would take the end of `{"id":{{taskId}}}` for a triple brace.
    return Handlebars.parseWithoutProcessing(source.replace(/(?<![{\\])\{\{([^{}]+)\}\}(?=\})/g, '{{$1~}} '));
  } catch (error) {
    const [headline, near] = messageOf(error).split('\n');
    throw new TemplateError(`invalid template${near ? ` near "${near}"` : `: ${headline}`}; ${ESCAPE_HINT}`);
  }
}

function mustache(inside: string): hbs.AST.MustacheStatement {
  return Handlebars.parseWithoutProcessing(`{{${inside}}}`).body[0] as hbs.AST.MustacheStatement;
}

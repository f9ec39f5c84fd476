import { ACTIONS, executorOf } from '#actions';
import type { ActionDefinition } from '#actions';
import { isJsonObject, mapStrings, messageOf, valueAt } from '#contracts';
import type { Action, JsonObject } from '#contracts';
import { parseTemplate, Renderer } from '#templates';

const WORKER_VARIABLES = /^(steps|secrets)\.|^task\.(branch|worktree)$|^chain\.branch$/;

export function preview(action: Action, variables: JsonObject): JsonObject {
  const { fields, repeatable: _, ...settings } = action;
  const definition = ACTIONS.get(executorOf(action)) as ActionDefinition;
  try {
    const renderer = new Renderer(withMasks(variables, action));
    const rendered = definition.render({ ...fields, settings: {} }, renderer) as JsonObject;
    return {
      ...settings,
      ...(action.type === 'command' ? withValuesInPlace(rendered) : rendered),
      // The rendered `type` of `emit_event` is the event's, which a reader would take for the action's.
      ...(action.type === 'emit_event' && { eventType: rendered.type }),
      settings: undefined,
    };
  } catch (error) {
    return { ...settings, error: messageOf(error) };
  }
}

/**
 * As `preview`, with each field also under the name and in the shape that a hook file gives it. A worker's input may
 * differ in both: it has `messageTemplate` as `message`, and a JSON body as text.
 */
export function previewAsWritten(action: Action, variables: JsonObject): JsonObject {
  const rendered: JsonObject = { ...preview(action, variables), type: action.type };
  if (rendered.error !== undefined) return rendered;
  const renderer = new Renderer(withMasks(variables, action));
  for (const [key, value] of Object.entries(action.fields)) {
    if (typeof value !== 'object' && rendered[key] !== undefined && typeof rendered[key] !== 'object')
      continue;
    try {
      Object.assign(rendered, renderer.data({ [key]: value }));
    } catch {
      // The action rendered without an error, so this field is no template, like the literals of `mcp`.
      rendered[key] = value;
    }
  }
  return rendered;
}

function withMasks(variables: JsonObject, { fields }: Action): JsonObject {
  const masked = { ...variables };
  mapStrings(fields, (source) => {
    for (const { name } of /(steps|secrets|task|chain)\./.test(source)
      ? parseTemplate(source).placeholders
      : []) {
      if (!WORKER_VARIABLES.test(name) || valueAt(variables, name) !== undefined) continue;
      const keys = name.split('.');
      let parent = masked;
      for (const key of keys.slice(0, -1))
        parent = parent[key] = { ...(isJsonObject(parent[key]) && parent[key]) };
      const isHost = source === fields.url && source.search(/[^{\s]/) === source.indexOf(name);
      parent[keys.at(-1) ?? ''] = `${isHost ? 'https://' : ''}<${name}>`;
    }
    return source;
  });
  return masked;
}

/** A command's values travel in its environment, but a person wants to see them in their places. */
function withValuesInPlace({ script, cwd, env }: JsonObject): JsonObject {
  const values = env as Record<string, string>;
  const command = (script as string).replace(
    /\$\{(HOOKLINE_VALUE_\d+)\}/g,
    (whole, name: string) => values[name] ?? whole,
  );
  return {
    command,
    cwd,
    env: Object.fromEntries(Object.entries(values).filter(([name]) => !name.startsWith('HOOKLINE_'))),
  };
}

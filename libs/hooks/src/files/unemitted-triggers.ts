import { areaOf, isBuiltInArea } from '#contracts';
import type { Config, Hook, WorkflowTemplate } from '#contracts';
import type { LocatedHook } from './hooks-file.js';
import type { SourceFile } from './source-file.js';

/**
 * Any mention of a trigger counts, since an event can come from `emit_event`, from a command, or from an agent that a
 * prompt tells to emit it.
 */
export function warnOfUnemittedTriggers(
  parsed: { file: SourceFile; located: LocatedHook[] }[],
  templates: WorkflowTemplate[],
  config: Config,
  others: Hook[] = [],
): void {
  const hooks = [...parsed.flatMap(({ located }) => located.map(({ hook }) => hook)), ...others];
  const actions = hooks.map((hook) => hook.actions);
  const text = JSON.stringify([actions, templates, config]).toLowerCase();
  // A name that ends in a template or a wildcard stands for all that start with it.
  const starts = [...text.matchAll(/(?<![\w:.-])([\w:.-]+[:.-])(?:\{\{|\*)/g)].map(([, start = '']) => start);
  const isNamed = (trigger: string): boolean =>
    text.includes(trigger.replace(/\*.*/, '')) || starts.some((start) => trigger.startsWith(start));

  for (const { file, located } of parsed) {
    const warnedOf = file.diagnostics.map(({ message }) => message).join('\n');
    for (const { hook, path } of located.filter(({ hook }) => hook.enabled))
      for (const trigger of hook.triggers) {
        const isOwn = !isBuiltInArea(areaOf(trigger)) && areaOf(trigger) !== 'github';
        if (!isOwn || isNamed(trigger.toLowerCase()) || warnedOf.includes(`"${trigger}"`)) continue;
        file.warn(
          [...path, 'trigger'],
          `nothing in this workspace emits "${trigger}"; if you or another program will, list it under "externalEvents" in config.yaml`,
        );
      }
  }
}

/** The steps of a spec that are complete when their file is written in its folder. */
export const STEP_FILES: Record<string, string> = {
  specify: 'spec.md',
  plan: 'plan.md',
  design: 'design.md',
  research: 'research.md',
  tasks: 'tasks.md',
  implementation: 'implementation.md',
  datamodel: 'data-model.md',
  analyze: 'analysis.md',
  checklist: 'checklists/*.md',
};

/** The tools whose slash commands are steps, as in `/speckit.clarify`. */
export const SPEC_TOOLS = ['speckit', 'openspec'] as const;

/** `Ready for Review` and `readyForReview` are both `ready-for-review`. */
export function canonicalStatus(status: string): string {
  const words = status
    .normalize()
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  return words?.join('-') ?? '';
}

/** A spec's name, or its branch's, without the number. */
export function featureOf(name: string): string {
  return name.replace(/^\d+[-_ ](?=.)/, '');
}

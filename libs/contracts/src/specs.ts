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

export const SPEC_TOOLS = ['speckit', 'openspec'] as const;

export function canonicalStatus(status: string): string {
  const words = status
    .normalize()
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  return words?.join('-') ?? '';
}

export function featureOf(name: string): string {
  return name.replace(/^\d+[-_ ](?=.)/, '');
}

/** What the checks that need no model find in a task's work, and the one wording of it. */

const WORDS = {
  'protected-file': (what) => `changes ${what}`,
  'skipped-test': (name) => `skips ${name}`,
  'focused-test': (name) => `focuses on ${name}, so that other tests do not run`,
  'deleted-test': (name) => `deletes ${name}, and no code`,
  'changed-test': (name) => `changes or removes ${name}`,
  'conditional-test': (name) => `adds ${name}, which does not always run or count`,
  'added-dependency': (names) => `adds a dependency on ${names}`,
  'refused-calls': (calls) => `Calls were refused: ${calls}`,
  'flaky-command': (command) => `"${command}" is flaky: it failed, and then passed on the same code`,
  'rewritten-file': (command) => `had a conflict, and the queue wrote it again with "${command}"`,
  'more-findings': (count) => `There are ${count} more findings`,
} satisfies Record<string, (detail: string) => string>;

export type FindingKind = keyof typeof WORDS;
export const FINDING_KINDS = Object.keys(WORDS) as [FindingKind, ...FindingKind[]];

export type Finding = {
  kind: FindingKind;
  /** From the top of the repository. */
  file?: string;
  /** In the submitted file, or in the former one for what was deleted. */
  line?: number;
  detail: string;
};

const NEED_A_PERSON: FindingKind[] = ['protected-file', 'skipped-test', 'focused-test', 'deleted-test'];

export function needsPerson({ kind }: Finding): boolean {
  return NEED_A_PERSON.includes(kind);
}

/** One line for each kind, which is its first finding. */
export function summariseFindings(findings: Finding[] = []): string[] {
  return FINDING_KINDS.flatMap((kind) => {
    const [first, ...others] = findings.filter((each) => each.kind === kind);
    if (!first) return [];
    return `${describeFinding(first)}${others.length > 0 ? ` (and ${others.length} more like it)` : ''}`;
  });
}

export function describeFinding({ kind, file, line, detail }: Finding): string {
  const place = line === undefined ? file : `${file}:${line}`;
  return `${place === undefined ? '' : `${place} `}${WORDS[kind](detail)}`;
}

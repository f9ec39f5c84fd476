import { isInChecklist } from './checklists.js';
import { readFirstLine } from './first-line.js';
import type { FirstLine } from './first-line.js';
import { sectionsAround } from './outline.js';
import type { Outline, Section } from './outline.js';

/** As in "Step 1:", "Tarea 1.1 –", "任务3：" or "2. ", after any emoji. */
const NUMBERED =
  /^[^\p{L}\p{N}]*(\p{L}[\p{L}\p{M}]*(?: \p{L}+)?)? ?#?(\d+[a-z]?(?:\.\d+[a-z]?)*)(?:[.:：)—–]|\s|$)(.*)$/u;
const TASK_WORD =
  /^(task|step|story|tarea|paso|tarefa|passo|t[âa]che|[ée]tape|aufgabe|schritt|attività|taak|stap|uppgift|steg|zadanie|krok|задача|шаг|görev|adım|tugas|langkah|nhiệm vụ|bước|任务|任務|步骤|步驟|タスク|ステップ|작업|단계)$/;
const PHASE_WORD =
  /^(p|v|phase|fase|stage|etapa|milestone|sprint|week|day|epic|part|wave|priority|фаза|этап|阶段|階段|フェーズ)$/;
const ABOUT_STEPS = /\b(steps|tasks|changes|implementation)\b/i;

interface Member {
  section: Section;
  word: string;
  number: string;
  rest: string;
}

/**
 * The headings that are tasks, by line, in a list whose boxes are not: the deepest series with one word and no number
 * twice. Any word counts if the headings have criteria, so a language need not be listed here.
 */
export function findTaskHeadings({ sections, entries }: Outline): Map<number, FirstLine> {
  const series = new Map<string, Member[]>();
  for (const section of sections) {
    const [, word = '', number, rest = ''] = NUMBERED.exec(section.heading.replaceAll('**', '')) ?? [];
    if (number === undefined || section.depth === 1) continue;
    const key = `${section.depth} ${word.toLowerCase()}`;
    series.set(key, [...(series.get(key) ?? []), { section, word: word.toLowerCase(), number, rest }]);
  }

  const withBoxes = new Set(entries.flatMap(({ section }) => sectionsAround(section)));
  const numberedBoxes = entries.filter(({ scheme }) => scheme === 'spec-kit' || scheme === 'kiro');
  const areTasks = (members: Member[]): boolean => {
    const [{ word, section: first }] = members as [Member];
    if (members.length < 2 || new Set(members.map(({ number }) => number)).size < members.length)
      return false;
    const own = new Set(members.map(({ section }) => section));
    const isElsewhere = numberedBoxes.some(
      (box) =>
        box.scheme === 'spec-kit' ||
        box.isHeading ||
        (sectionsAround(box.section).some((each) => own.has(each))
          ? !TASK_WORD.test(word)
          : !isInChecklist(box)),
    );
    if (isElsewhere) return false;
    const haveBoxes = 2 * members.filter(({ section }) => withBoxes.has(section)).length >= members.length;
    if (word === '')
      return !haveBoxes && (first.parent?.depth ?? 0) > 1 && ABOUT_STEPS.test(first.parent?.heading ?? '');
    return TASK_WORD.test(word) || (haveBoxes && !PHASE_WORD.test(word));
  };

  const rank = ([first]: Member[]): number =>
    (TASK_WORD.test(first?.word ?? '') ? 10 : 0) + (first?.section.depth ?? 0);
  const [members = []] = [...series.values()].filter(areTasks).sort((a, b) => rank(b) - rank(a));
  return new Map(
    members.map(({ section, number, rest }) => [section.line, readFirstLine(`Task ${number}: ${rest}`)]),
  );
}

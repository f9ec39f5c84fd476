/** A part of a prompt, or nothing. */
export type Section = string | false | undefined;

export function joined(sections: Section[]): string {
  return `${sections.flatMap((each) => (each ? each.trim() : [])).join('\n\n')}\n`;
}

/** A section with nothing to say has no heading either. */
export function section(heading: string, ...parts: Section[]): Section {
  return parts.some(Boolean) && joined([`## ${heading}`, ...parts]);
}

export function bullets(items: Section[]): string {
  return items.flatMap((item) => (item ? `- ${item.trim().replace(/\n(?=.)/g, '\n  ')}` : [])).join('\n');
}

/** The fence is longer than any in the text, so nothing in the text can pass for a part of the prompt. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

export function codeList(texts: string[]): string {
  return texts.map((text) => `\`${text}\``).join(', ');
}

export interface FoundSecret {
  /** What it is, in words that hold none of it. */
  name: string;
  value: string;
}

/** A password in the address of a local or made-up host is a fixture. */
const LOCAL_ADDRESS =
  /^[\w+:]+\/\/.*@(127\.[\d.]+|0\.0\.0\.0|\[::1\]|[\w-]+|([\w-]+\.)*(example(\.\w+)?|test|localhost|invalid))(?![\w.-])[^@]*$/;
/** A shorter value would be found in any text. */
const LEAST_DECLARED_LENGTH = 6;

/** `declared` are the names of environment variables. */
export async function secretsIn(path: string, content: string, declared: string[]): Promise<FoundSecret[]> {
  const own = declared.flatMap((name) => {
    const value = process.env[name]?.trim() ?? '';
    const forms = value.length < LEAST_DECLARED_LENGTH ? [] : [value, JSON.stringify(value).slice(1, -1)];
    const found = forms.find((form) => content.includes(form));
    return found === undefined ? [] : { name: `the value of ${name}`, value: found };
  });
  // secretlint is slow to load, and a server may never need it.
  const { messages } = await (await import('./secretlint.js')).lint(path, content);
  const recognised = messages.flatMap(({ messageId, range, data = {} }) => {
    // Some rules' ranges are off, but each gives the value among its message's data.
    const given = Object.values(data).filter((each) => typeof each === 'string' && content.includes(each));
    const value = longest(given as string[]) || content.slice(...range);
    const isFixture = messageId === 'AWSAccountID' || LOCAL_ADDRESS.test(value);
    return isFixture ? [] : { name: `a secret (${messageId})`, value };
  });
  return [...own, ...recognised];
}

export function longest(texts: string[]): string {
  return texts.reduce((most, text) => (text.length > most.length ? text : most), '');
}

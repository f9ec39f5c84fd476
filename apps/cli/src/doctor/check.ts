/** Returns or throws a description of what is missing, or `undefined` when nothing is. */
export type Check = () => Promise<string | undefined> | string | undefined;

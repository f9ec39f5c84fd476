// Pinned below 1.6.0, which has types of its own but crashes Node 20 when it is loaded.
declare module 'fs-native-extensions' {
  /** Takes an exclusive advisory lock on an open file, unless another open file has one. */
  export function tryLock(fd: number): boolean;
}

// The package is pinned below 1.6.0, which has its own types but crashes Node 20 when it is loaded.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number): boolean;
}

export default function tearDown() {
  return globalThis.stopSharedServers();
}

/** With no `database`, the store is the embedded one. */
export interface StoreChoice {
  /** `CLUSTER`, or the URL of a PostgreSQL without its credentials. */
  database?: string;
  dataDir?: string;
  namespace?: string;
}

export const CLUSTER = 'cluster';

export function isExternal({ database }: StoreChoice): boolean {
  return database !== undefined && database !== CLUSTER;
}

export function isSameStore(one: StoreChoice, other: StoreChoice): boolean {
  return differences(one, other).length === 0;
}

export function isDeliberate(wanted: StoreChoice, used: StoreChoice): boolean {
  const isGiven = {
    database: isExternal(wanted) || (wanted.database === CLUSTER && used.database === undefined),
    dataDir: wanted.dataDir !== undefined,
    namespace: wanted.namespace !== undefined,
  };
  const differing = differences(wanted, used);
  return differing.includes('dataDir') && isGiven.dataDir ? true : differing.every((key) => isGiven[key]);
}

export function whereHistoryIs({ database, dataDir, namespace }: StoreChoice): string {
  const settings = [
    ...(isExternal({ database }) ? ['HOOKLINE_DATABASE_URL'] : []),
    ...(dataDir === undefined ? [] : [`HOOKLINE_DATA_DIR=${dataDir}`]),
    ...(namespace === undefined ? [] : [`HOOKLINE_NAMESPACE=${namespace}`]),
  ];
  const place =
    database === CLUSTER
      ? 'the PostgreSQL that runs only with "hookline up --cluster"'
      : (database ?? 'the embedded store');
  return `the history of this workspace is in ${place}${settings.length > 0 ? ` (set ${settings.join(' and ')})` : ''}`;
}

function differences(one: StoreChoice, other: StoreChoice): (keyof StoreChoice)[] {
  const keys: (keyof StoreChoice)[] = isExternal(one)
    ? ['database', 'namespace']
    : ['database', 'namespace', 'dataDir'];
  return keys.filter((key) => one[key] !== other[key]);
}

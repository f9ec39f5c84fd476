export type { ListChainsQuery, ListTasksQuery } from '#api';

export type { ListWorkflowsQuery, SteerWorkflowBody } from '#api';

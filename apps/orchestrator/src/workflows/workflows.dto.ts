export type { ListWorkflowsQuery, ControlWorkflowBody } from '#api';

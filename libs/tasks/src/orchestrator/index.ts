import type { Part } from '#engine/http';
import { Autostart } from './autostart.js';
import { Boards } from './boards.js';
import { ChainHandlers } from './chain-handlers.js';
import { ChainStarter } from './chain-starter.js';
import { CurrentPlan } from './current-plan.js';
import { Dependencies } from './dependencies.js';
import { GuardReactor } from './guard-reactor.js';
import { PlanDrafts } from './plan-drafts.js';
import { PlanHandlers } from './plan-handlers.js';
import { TaskCreator } from './task-creator.js';
import { TaskHandlers } from './task-handlers.js';
import { TaskLocator } from './task-locator.js';
import { Transitions } from './transitions.js';
import { Verdicts } from './verdicts.js';

export const TASKS_PART: Part = {
  handlers: [ChainHandlers, PlanHandlers, TaskHandlers],
  providers: [Boards, CurrentPlan, Dependencies, PlanDrafts, TaskCreator, TaskLocator, Transitions, Verdicts],
  background: [Autostart, ChainStarter, GuardReactor],
};

export * from './agent-messages.js';
export * from './autostart.js';
export * from './boards.js';
export * from './chain-starter.js';
export * from './chain-workflows.js';
export * from './current-plan.js';
export * from './dependencies.js';
export * from './detail-fields.js';
export * from './remote-work.js';
export * from './task-creator.js';
export * from './task-locator.js';
export * from './transitions.js';
export * from './waiting-tasks.js';

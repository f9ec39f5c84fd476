import type { Part } from '../../../engine/src/http/api-module.js';
import { Autostart } from './autostart.js';
import { Boards } from './boards.js';
import { ChainHandlers } from './chain-handlers.js';
import { CurrentPlan } from './current-plan.js';
import { Dependencies } from './dependencies.js';
import { PlanHandlers } from './plan-handlers.js';
import { TaskCreator } from './task-creator.js';
import { TaskHandlers } from './task-handlers.js';
import { TaskLocator } from './task-locator.js';
import { Transitions } from './transitions.js';
import { Verdicts } from './verdicts.js';
import { ChainStarter } from './chain-starter.js';
import { GuardReactor } from './guard-reactor.js';

export const TASKS_PART: Part = {
  handlers: [ChainHandlers, PlanHandlers, TaskHandlers],
  providers: [Boards, CurrentPlan, Dependencies, TaskCreator, TaskLocator, Transitions, Verdicts],
  background: [Autostart, ChainStarter, GuardReactor],
};

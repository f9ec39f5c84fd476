import type { Part } from '#engine/http';
import { ControlInbox, WaitingTasks } from '#tasks/orchestrator';
import { ActivityReader } from './activity.js';
import { AgentCosts } from './agent-costs.js';
import { AllowReactor } from './allow-reactor.js';
import { AttentionList } from './attention-list.js';
import { AttentionMonitor } from './attention-monitor.js';
import { AttentionStream } from './attention-stream.js';
import { AttentionHandlers } from './handlers.js';
import { NoticeReactor } from './notice-reactor.js';
import { OpenWork } from './open-work.js';
import { RecentTrouble } from './recent-trouble.js';
import { Reports } from './reports.js';
import { ServiceChecks } from './service-checks.js';
import { StatusReader } from './status.js';
import { TaskWaits } from './task-waits.js';
import { WakeLock } from './wake-lock.js';

export const ATTENTION_PART: Part = {
  handlers: [AttentionHandlers],
  providers: [
    ActivityReader,
    AgentCosts,
    AttentionList,
    AttentionStream,
    OpenWork,
    RecentTrouble,
    Reports,
    ServiceChecks,
    StatusReader,
    TaskWaits,
    WakeLock,
    { provide: WaitingTasks, useExisting: TaskWaits },
  ],
  background: [
    AllowReactor,
    AttentionMonitor,
    NoticeReactor,
    { provide: ControlInbox, useExisting: NoticeReactor },
  ],
};

export * from './service-checks.js';

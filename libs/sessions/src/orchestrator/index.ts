import { SessionAccess } from '#access/orchestrator';
import type { Part } from '#engine/http';
import { ActiveSessions, AgentMessages } from '#tasks/orchestrator';
import { StoredActiveSessions } from './active-sessions.js';
import { AgentList } from './agent-list.js';
import { Inboxes } from './inboxes.js';
import { MessageHandlers } from './message-handlers.js';
import { QuestionHandlers } from './question-handlers.js';
import { SessionHandlers } from './session-handlers.js';
import { SessionStreams } from './session-streams.js';
import { SessionTokens } from './session-tokens.js';
import { Steering } from './steering.js';
import { StrandedMessages } from './stranded-messages.js';
import { Successors } from './successors.js';
import { Supervisor } from './supervisor.js';
import { UnreadMessages } from './unread-messages.js';
import { Workplaces } from './workplaces.js';
import { WorktreeRequests } from './worktree-requests.js';

export const SESSIONS_PART: Part = {
  handlers: [MessageHandlers, QuestionHandlers, SessionHandlers],
  providers: [
    { provide: SessionAccess, useClass: SessionTokens },
    { provide: AgentMessages, useExisting: Steering },
    SessionStreams,
    AgentList,
    Inboxes,
    Steering,
    StrandedMessages,
    UnreadMessages,
    Workplaces,
  ],
  background: [
    { provide: ActiveSessions, useClass: StoredActiveSessions },
    Successors,
    Supervisor,
    WorktreeRequests,
  ],
};

export * from './read-session.js';
export { sessionEventsAbout } from './session-lookups.js';
export * from './session-streams.js';
export * from './stranded-messages.js';
export * from './workflow-places.js';

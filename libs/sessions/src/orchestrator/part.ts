import { SessionAccess } from '../../../access/src/orchestrator/session-access.js';
import type { Part } from '../../../engine/src/http/api-module.js';
import { ActiveSessions } from '../../../tasks/src/orchestrator/autostart.js';
import { StoredActiveSessions } from './active-sessions.js';
import { AgentList } from './agent-list.js';
import { Inboxes } from './inboxes.js';
import { MessageHandlers } from './message-handlers.js';
import { QuestionHandlers } from './question-handlers.js';
import { SessionHandlers } from './session-handlers.js';
import { SessionStreams } from './session-streams.js';
import { SessionTokens } from './session-tokens.js';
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
    SessionStreams,
    AgentList,
    Inboxes,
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

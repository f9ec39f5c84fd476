import { SESSION_STATUSES } from '#contracts';
import type { JsonObject, SessionStatus } from '#contracts';
import { Data, Flag, Matching, Name, OneOf, Text } from '../http/validation.js';
import { PageQuery } from '../reading/page.dto.js';

export class CreateSessionBody {
  @Name('required') role!: string;
  @Data() context?: JsonObject;
  @Text('optional') prompt?: string;
  @Name('optional') taskId?: string;
  @Name('optional') chainId?: string;
  @Flag() worktree?: boolean;
  @Data() call?: JsonObject;
}

export class PostMessageBody {
  @Text('required') content!: string;
  @Data() metadata?: JsonObject;
}

export class ListSessionsQuery extends PageQuery {
  @Name('optional') role?: string;
  @OneOf('optional', SESSION_STATUSES) status?: SessionStatus;
}

export class TranscriptQuery {
  @Matching('optional', /^\d{1,9}$/, 'the "next" of an earlier page') after?: string;
}

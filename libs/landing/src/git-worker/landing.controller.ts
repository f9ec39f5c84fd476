import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { messageOf } from '#contracts';
import { AUDIT_PATTERN, DIFF_PATTERN, PROBE_PATTERN } from '../questions.js';
import type { AuditAnswer, AuditRequest, DiffAnswer, DiffRequest, ProbeRequest } from '../questions.js';
import { Git } from '#git';
import { Workspace } from '#workspace';
import { auditTarget, canGoOn, taskDiff } from './executor.js';

const TIMEOUT_MS = 60_000;

/** Answers the orchestrator's questions about the repository, which it does not read itself. */
@Controller()
export class LandingController {
  constructor(private readonly workspace: Workspace) {}

  @MessagePattern(DIFF_PATTERN)
  diff(request: DiffRequest): Promise<DiffAnswer> {
    return taskDiff(this.git(), this.workspace, request).catch((error: unknown) => ({
      refusal: messageOf(error),
    }));
  }

  @MessagePattern(AUDIT_PATTERN)
  audit(request: AuditRequest): Promise<AuditAnswer> {
    return auditTarget(this.git(), request).catch((error: unknown) => ({ refusal: messageOf(error) }));
  }

  /** After an error the queue goes on too, so that its next step reports the cause. */
  @MessagePattern(PROBE_PATTERN)
  probe(request: ProbeRequest): Promise<boolean> {
    return canGoOn(this.git(), request).catch(() => true);
  }

  private git(): Git {
    return new Git(this.workspace.root, AbortSignal.timeout(TIMEOUT_MS));
  }
}

import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import pLimit from 'p-limit';
import { messageOf } from '#contracts';
import { ALLOW_PATTERN } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import { Workspace } from '#workspace';
import { allowInConfig } from '../../files/allow.js';
import type { Allowed } from '../../files/allow.js';

@Controller()
export class AllowController {
  /** Two edits at once would lose one of them. */
  private readonly inTurn = pLimit(1);

  constructor(private readonly workspace: Workspace) {}

  @MessagePattern(ALLOW_PATTERN)
  allow(access: Access): Promise<Allowed | { refusal: string }> {
    return this.inTurn(() => allowInConfig(this.workspace.root, access)).catch((error: unknown) => ({
      refusal: messageOf(error),
    }));
  }
}

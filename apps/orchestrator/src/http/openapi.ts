import { applyDecorators, HttpCode, Injectable } from '@nestjs/common';
import type { INestApplication } from '@nestjs/common';
import { ApiBody, ApiOperation, ApiResponse, DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { OpenAPIObject, SchemaObject } from '@nestjs/swagger';
import { z } from 'zod';
import { problem } from '#contracts/views';
import { VERSION } from '#workspace';

function schemaOf(view: z.ZodType): SchemaObject {
  return z.toJSONSchema(view, { target: 'openapi-3.0', io: 'input' }) as SchemaObject;
}

/** Sets a route's status, and documents what it does and answers. */
export function Answers(status: number, view: z.ZodType, summary: string): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, schema: schemaOf(view) }),
  );
}

/** Documents a body that is checked by its schema, not by a class. */
export function Takes(body: z.ZodType): MethodDecorator {
  return ApiBody({ schema: schemaOf(body) });
}

export function pageOf(view: z.ZodType): z.ZodType {
  return z.object({ items: z.array(view), next: z.string().nullable() });
}

/** The document is made when it is first asked for, which keeps that work out of the start. */
@Injectable()
export class OpenApi {
  private app!: INestApplication;
  private made?: OpenAPIObject;

  describe(app: INestApplication): void {
    this.app = app;
  }

  get document(): OpenAPIObject {
    const head = new DocumentBuilder()
      .setTitle('Hookline')
      .setVersion(VERSION)
      .setDescription('A POST that appends events honours `Idempotency-Key`. `Hookline-User` names who acts.')
      .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'opaque' })
      .addSecurityRequirements('bearer')
      .addGlobalResponse({
        status: 'default',
        description: 'An RFC 9457 problem',
        content: { 'application/problem+json': { schema: schemaOf(problem) } },
      });
    return (this.made ??= SwaggerModule.createDocument(this.app, head.build()));
  }
}

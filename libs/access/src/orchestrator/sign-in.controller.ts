import { Controller } from '@nestjs/common';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { SignIn } from '../api/views.js';
import { Authenticator } from './authenticator.js';

@Controller()
export class SignInController {
  constructor(private readonly authenticator: Authenticator) {}

  @Route('POST /v1/sign-in')
  signIn({ body }: Input<'POST /v1/sign-in'>): Promise<SignIn> {
    return this.authenticator.signIn(body.code);
  }

  @Route('POST /v1/sign-in-codes')
  linkCode({ body }: Input<'POST /v1/sign-in-codes'>): Promise<SignIn> {
    return this.authenticator.linkCode(body.token);
  }
}

import { Body, Controller, Post } from '@nestjs/common';
import type { SignIn } from '#contracts';
import { signIn } from '#contracts/views';
import { Answers } from '../http/openapi.js';
import { Text } from '../http/validation.js';
import { Allow } from './access.guard.js';
import { Authenticator } from './authenticator.js';

class SignInBody {
  @Text('required') code!: string;
}

@Controller('v1')
export class SignInController {
  constructor(private readonly authenticator: Authenticator) {}

  @Post('sign-in')
  @Allow('signed')
  @Answers(200, signIn, "Trade a dashboard link's code, or the admin token, for a token that expires")
  signIn(@Body() { code }: SignInBody): SignIn {
    return this.authenticator.signIn(code);
  }
}

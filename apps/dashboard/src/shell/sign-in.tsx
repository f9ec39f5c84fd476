import type { ReactNode } from 'react';
import { credentials } from '../connection/api.js';
import { useStore } from '../connection/store.js';
import { signIn } from '../connection/credentials.js';
import { formValuesOf, Field } from '../parts/command.js';
import { Message } from '../parts/page.js';
import { Advice } from '../parts/text.js';
import logo from './logo.svg';

export function Brand(): ReactNode {
  return (
    <p className="brand">
      <img src={logo} alt="" width={22} height={22} />
      Hookline
    </p>
  );
}

export function SignIn(): ReactNode {
  const { refusal, user } = useStore(credentials);
  return (
    <main className="sign-in panel stack">
      <title>Sign in · Hookline</title>
      <Brand />
      <h1>Sign in</h1>
      {refusal && (
        <div role="alert">
          <Message tone="bad">{refusal}</Message>
        </div>
      )}
      <p>
        <Advice>
          {
            'Run "hookline dashboard" in your workspace, and open the link that it prints. Or give your token here.'
          }
        </Advice>
      </p>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const { code = '', name } = formValuesOf(event.currentTarget);
          void signIn(code, name);
        }}
      >
        <Field label="Your name, for the history (a named token has its own)">
          <input name="name" defaultValue={user} maxLength={500} autoComplete="username" />
        </Field>
        <Field label="Named token or admin token">
          <input name="code" type="password" required autoComplete="current-password" />
        </Field>
        <button className="primary">Sign in</button>
      </form>
    </main>
  );
}

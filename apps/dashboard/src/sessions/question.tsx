import type { ReactNode } from 'react';
import type { Session } from '#sessions/api';
import { api } from '../connection/api.js';
import { Command, Field } from '../parts/command.js';
import { Ago } from '../parts/figures.js';
import { Panel } from '../parts/page.js';
import { plain, Text } from '../parts/text.js';
import './sessions.css';

type Question = NonNullable<Session['question']>;

const ANSWERED = 'The agent goes on with your answer.';

export function QuestionPanel({ role, question }: { role: string; question: Question }): ReactNode {
  return (
    <Panel title={`The ${role} agent asks`} aside={<Ago time={question.askedAt} />}>
      <div className="padded stack">
        <Text isProse>{question.text}</Text>
        <AnswerButtons key={question.questionId} {...question} />
      </div>
    </Panel>
  );
}

export function AnswerButtons({ questionId, text, options = [] }: Question): ReactNode {
  const body = (
    <>
      <Text isProse>{text}</Text>
      <Field label="Your answer">
        <textarea name="answer" rows={4} required />
      </Field>
    </>
  );
  return (
    <div className="row answers">
      {options.map((option, index) => (
        <Command
          key={index}
          needs="work"
          run={() => api.questions.answer(questionId, option)}
          done={ANSWERED}
        >
          {plain(option)}
        </Command>
      ))}
      <Command
        needs="work"
        look="primary"
        question={{ title: 'Answer the agent', body }}
        run={({ answer = '' }) => api.questions.answer(questionId, answer)}
        done={ANSWERED}
      >
        Answer
      </Command>
    </div>
  );
}

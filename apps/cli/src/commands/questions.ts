import type { Command } from 'commander';
import { END_YOUR_TURN, taskNamedIn } from '#contracts';
import { connect } from '#sdk';
import type { Question } from '#sessions/api';
import { table, when } from '../output/layout.js';
import { plain } from '../output/output.js';
import { connectAsUser, outputOf, printAll, repeated } from './command.js';

export function addQuestionCommands(program: Command): void {
  program
    .command('ask <text>')
    .description('inside a session: ask a person, then end your turn; you are started again with the answer')
    .option('--option <choice>', 'a possible answer; repeat it for each', repeated)
    .action(async (text: string, { option }: { option?: string[] }, command: Command) => {
      outputOf(command).result(await connect().questions.ask(text, option), () => END_YOUR_TURN);
    });

  program
    .command('answer <question-or-task> <text>')
    .description("answer an agent's question, which starts that agent again")
    .action(async (name: string, text: string, _flags: object, command: Command) => {
      const question = await connectAsUser().questions.answer(name, text);
      const task = taskNamedIn(question);
      outputOf(command).result(
        question,
        () => `Answered. The ${question.role} agent${task === undefined ? '' : ` of task ${task}`} goes on.`,
      );
    });

  program
    .command('questions')
    .description("see agents' questions")
    .command('list')
    .description('list the questions that wait for an answer')
    .action((_flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: connect().questions.list,
        describe: questionTable,
        empty: 'No open questions.',
      }),
    );
}

export function questionText({ text, options = [] }: Pick<Question, 'text' | 'options'>): string {
  return plain([text, ...options.map((option) => `- ${option}`)].join('\n'));
}

function questionTable(questions: Question[]): string {
  return table(questions, {
    QUESTION: ({ questionId }) => questionId,
    ASKED: ({ askedAt }) => when(askedAt),
    ROLE: ({ role }) => role,
    WORKFLOW: ({ workflowId }) => workflowId,
    TASK: taskNamedIn,
    TEXT: questionText,
  });
}

roles:
  impl: { runner: implementer, prompt: 'Implement task {{taskId}}.' }
  review: { runner: reviewer, prompt: 'Review task {{taskId}}.' }

runners:
  implementer: { type: command, command: [node, agents/implement.mjs] }
  reviewer: { type: command, command: [node, agents/review.mjs] }

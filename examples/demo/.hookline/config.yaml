roles:
  planner: { runner: planner }
  impl: { runner: implementer, prompt: 'Implement task {{taskId}}.' }
  review: { runner: reviewer, prompt: 'Review task {{taskId}}.' }

runners:
  planner: { type: command, command: [node, agents/plan.mjs] }
  implementer: { type: command, command: [node, agents/implement.mjs] }
  reviewer: { type: command, command: [node, agents/review.mjs] }

autostart: 2
landing: { into: main, verify: [node check.mjs] }
secrets: [CHAT_WEBHOOK_URL]

# The runners are scripts, so that the day can be played with no model. Put `claude` in their place for real work.
roles:
  impl: { runner: implementer, permissions: edit, worktree: true, prompt: 'Implement task {{taskId}}.' }
  review: { runner: reviewer, prompt: 'Review task {{taskId}}.' }
runners:
  implementer: { command: [node, agents/implement.mjs] }
  reviewer: { command: [node, agents/review.mjs] }

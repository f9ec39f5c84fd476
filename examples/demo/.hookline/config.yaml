autostart: 4
landing: { into: main, verify: [node test.mjs] }
worktree: { root: ../worktrees }

roles:
  impl: { runner: implementer, worktree: true, retry: 2 }
  review: { runner: reviewer }

# Scripts stand in for the agent CLIs.
runners:
  implementer: { command: [node, agents/implement.mjs] }
  reviewer: { command: [sh, agents/review.sh] }

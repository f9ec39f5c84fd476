# yaml-language-server: $schema=schema/config.json

# claude, copilot and codex are built in. A role with no runner has its sessions wait.
# defaultRunner: claude

# `permissions` is read (the default), edit or all. `allowTools` adds to it, in the CLI's own words.
roles:
  planner:
    prompt: Plan the work. Change no code.
  impl:
    prompt: Implement task {{taskId}}.
    permissions: edit
    allowTools: []
  review:
    prompt: Review task {{taskId}}.
    allowTools: []

# A role with `worktree: true` gives each task its own checkout. With `root` those lie outside the repository, where
# your tests and searches do not find them.
# worktree: { root: ../my-project.worktrees, setup: npm ci, copy: [.env] }

# Any command can be a runner: it gets the prompt on stdin, and has `hookline` on its PATH.
# runners:
#   script: { type: command, command: [node, agents/run.mjs] }

limits:
  rejections: 3 # the third rejection blocks a task, and `control` is told
  agentStarts: 100 # for all that one command of yours sets off; further sessions are held

# Environment variables that hooks may use as {{secrets.NAME}}. Their values are kept out of the history.
# secrets: [DEPLOY_TOKEN]

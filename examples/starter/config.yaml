# yaml-language-server: $schema=schema/config.json

# The agent CLI that runs the roles, such as claude, copilot, codex or gemini. With none, sessions wait.
# defaultRunner: claude

# Tasks start by themselves once their dependencies are done, up to this many at a time.
autostart: 4

# An approved task is merged with the target branch and verified, and only then does the branch move.
# With no `verify` command you approve each task yourself; `verify: none` lets an agent's approval land untested work.
landing:
  into: main
  verify: []

# Each task has its own checkout, outside the repository so that your tests and searches do not find it.
# `setup` prepares one, and runs again only if its `inputs` change. `copy: [.env]` brings files that git does not have.
worktree:
  root: ../project.worktrees

# A task's code runs in a sandbox, with its own checkout and the package registries. `hookline allow` opens more.
# sandbox: { hosts: [api.example.com], read: [~/.tool], ports: [5432] }

# `permissions` is read (the default), edit or all. With `sandbox: off` a role runs only its `allowCommands`.
# `retry` is how often a session that fails is tried again before its task is blocked.
roles:
  planner:
    prompt: Plan the work. Change no code.
  impl:
    prompt: Implement task {{taskId}}, and run the tests. Hookline commits your work when you submit it.
    permissions: edit
    worktree: true
    retry: 2
    allowCommands: []
  review:
    prompt: Review task {{taskId}}. Change no code.
    retry: 2
    allowCommands: []

# Any command can be a runner: it gets the prompt on stdin, and has `hookline` on its PATH.
# runners:
#   script: { type: command, command: [node, agents/run.mjs] }

limits:
  dailyCost: 100 # US dollars a day, as the agent CLIs report it; on a subscription that cost is nominal
  rejections: 3 # the third rejection blocks a task, which then needs you
  agentStarts: 100 # for all that one command of yours sets off; further sessions are held

# Environment variables that hooks may use as {{secrets.NAME}}. Their values are kept out of the history.
# secrets: [DEPLOY_TOKEN]

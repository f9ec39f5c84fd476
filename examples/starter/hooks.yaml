# yaml-language-server: $schema=schema/hooks.json
#
# A hook runs its actions, in order, each time that its trigger happens.
# Edits apply while `hookline up` runs; `hookline validate` checks them.
# Starting tasks and landing them need no hook: see `autostart` and `landing` in config.yaml.
#
#   hookline task add login/001-form --title 'Add the form'
#   hookline task import specs/001-login/tasks.md
#   hookline status
hooks:
  # Work, and rework. The agent's prompt has the task and the reason for its last rejection:
  # a reviewer's words, the files in conflict, or the output of the tests that failed.
  - name: implement
    trigger: [task:start, task:reject, task:reopen, task:unblock]
    when: { task.status: in-progress }
    actions:
      - { type: spawn_agent, role: impl }

  - name: review
    trigger: [task:submit, task:unblock]
    when: { task.status: in-review }
    actions:
      - { type: spawn_agent, role: review }

  # A guard runs before a transition, and refuses it by failing. This one would keep work that fails lint from review.
  - name: lint-passes
    enabled: false
    trigger: task:submit
    timing: before
    actions:
      - { type: command, command: npm run lint }

  # A desktop notification whenever something needs you. An `http` action can post to a chat instead.
  - name: tell-me
    enabled: false
    trigger: attention:raised
    actions:
      - { type: notify, message: '{{text}}' }

# yaml-language-server: $schema=schema/hooks.json
#
# A hook runs its actions, in order, each time that its trigger happens.
# Edits apply while `hookline up` runs; `hookline validate` checks them.
#
#   hookline task add login/001-form --title 'Add the form'
#   hookline chain start login --wait
#   hookline status
hooks:
  # Work, and rework: the agent's prompt has the task, and the reason for its last rejection.
  - name: implement
    trigger: [task:start, task:reject, task:reopen, task:unblock]
    when: { task.status: in-progress }
    actions:
      - { type: spawn_agent, role: impl }

  # A guard runs before the transition, and refuses it by failing. Put your tests here, and enable it.
  - name: tests-pass
    enabled: false
    trigger: task:submit
    timing: before
    actions:
      - { type: command, command: npm test }

  - name: review
    trigger: [task:submit, task:unblock]
    when: { task.status: in-review }
    actions:
      - { type: spawn_agent, role: review }
      - { type: post_message, target: orchestrator, content: 'Task {{taskId}} submitted for review' }

  # This makes a chain drive itself.
  - name: next-task
    trigger: task:completed
    when: { chainId: '*' }
    actions:
      - { type: task_transition, transition: start, taskId: next }

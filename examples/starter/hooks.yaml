# A hook runs its actions, in order, each time that its trigger happens.
# Edits apply while `hookline up` runs; `hookline validate` checks them.
#
# Try this one:
#   hookline task add 001-first
#   hookline task start 001-first
#   hookline task submit 001-first --wait
#   hookline messages list orchestrator
hooks:
  - name: report-submission
    trigger: task:submit
    actions:
      - type: command
        id: changes
        command: git status --short 2>/dev/null | grep -c . || true
      - type: post_message
        target: orchestrator
        content: 'Task {{taskId}} submitted for review, with {{steps.changes.stdout}} uncommitted paths'

# yaml-language-server: $schema=../schema/tests.json
#
# Each case gives an event, and says what the hooks must do for it.
# `hookline test` checks them, with no server and no effect.
# `hookline test --from POSITION` writes a case from a real event.
- name: a submitted task goes to a reviewer
  event:
    type: task:submitted
    data: { taskId: 001-form, task: { status: in-review } }
  runs: [review]
  actions:
    - { type: spawn_agent, role: review }

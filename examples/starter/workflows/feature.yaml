# yaml-language-server: $schema=../schema/workflow.json
#
#   hookline workflow start feature --input 'Let people log in'
#   hookline workflow show WF-1
name: feature
stages:
  - name: plan
    role: planner
    initPrompt: Break this request into a chain of small tasks.
    gate: { type: human_approval, prompt: 'Build this plan?' }

  - name: build
    onEnter:
      - { type: command, command: 'hookline chain start --workflow {{workflowId}}' }
    gate: { type: chain_complete }

  # Each task was tested as it landed. Put any checks of the whole feature in place of `true`.
  - name: verify
    gate: { type: verification_pass, commands: ['true'] }

  - name: accept
    gate: { type: human_approval, prompt: 'Accept the work?' }

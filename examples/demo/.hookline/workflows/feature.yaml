name: feature
stages:
  - name: plan
    role: planner
    initPrompt: Break this request into a chain of tasks.

  - name: build
    onEnter: [{ type: command, command: 'hookline chain start {{chainId}}' }]
    gate: { type: chain_complete }

  - name: verify
    gate: { type: verification_pass, commands: [node check.mjs greeting farewell thanks] }

  - name: release
    gate: { type: human_approval, prompt: 'Tag this release?' }
    onExit: [{ type: command, command: 'git tag {{requestId}}' }]

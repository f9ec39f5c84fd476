# Everything here is optional.

# How `spawn_agent` starts a role's agent. A runner gets the prompt on stdin.
# roles:
#   review: { runner: reviewer, prompt: 'Review task {{taskId}}.' }
# runners:
#   reviewer: { type: command, command: [node, agents/review.mjs] }

# Environment variables that hooks may use as {{secrets.NAME}}. Their values are kept out of the history.
# secrets: [DEPLOY_TOKEN]

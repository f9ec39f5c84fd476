# yaml-language-server: $schema=schema/config.json
#
# Until a role has a runner its sessions wait, and you can move its tasks by hand.
# A runner is any command: it gets the prompt on stdin, and has `hookline` on its PATH.
# defaultRunner: agent
# runners:
#   agent: { type: command, command: [node, agents/run.mjs] }
roles:
  planner: { prompt: 'Plan the work. Change no code.' }
  impl: { prompt: 'Implement task {{taskId}}.' }
  review: { prompt: 'Review task {{taskId}}.' }

limits:
  rejections: 3 # the third rejection blocks a task, and `control` is told

# Environment variables that hooks may use as {{secrets.NAME}}. Their values are kept out of the history.
# secrets: [DEPLOY_TOKEN]

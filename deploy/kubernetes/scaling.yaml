# Each worker scales on the backlog of its queues. One stays up, since a worker creates its queues' consumers.
apiVersion: v1
kind: List
items:
  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: command-worker }
    spec:
      scaleTargetRef: { name: command-worker }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - type: nats-jetstream
          metadata:
            <<: &queue # KEDA runs in a namespace of its own.
              natsServerMonitoringEndpoint: nats.hookline.svc:8222
              account: HOOKLINE
              stream: hookline_actions
              # As many as one worker runs at once.
              lagThreshold: '16'
            consumer: command
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: file_move } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: custom } }

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: agent-spawner }
    spec:
      scaleTargetRef: { name: agent-spawner }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: session } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: spawn_agent } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: agent } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: mcp } }

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: git-worker }
    spec:
      scaleTargetRef: { name: git-worker }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: git } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: github } }

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: messenger }
    spec:
      scaleTargetRef: { name: messenger }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: post_message } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: emit_event } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: task_transition } }
        - { type: nats-jetstream, metadata: { <<: *queue, consumer: http } }

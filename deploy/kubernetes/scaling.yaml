# Each worker scales on the waiting and running work of the queues that it serves. One stays up, so that a guard waits for no pod.
apiVersion: v1
kind: List
items:
  - apiVersion: keda.sh/v1alpha1
    kind: TriggerAuthentication
    metadata: { name: hookline-metrics }
    spec:
      secretTargetRef: [{ parameter: token, name: hookline, key: HOOKLINE_METRICS_TOKEN }]

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: command-worker }
    spec:
      scaleTargetRef: { name: command-worker }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - <<: &trigger
            type: metrics-api
            authenticationRef: { name: hookline-metrics }
          metadata:
            <<: &metrics # KEDA runs in a namespace of its own.
              url: http://hookline.hookline.svc:7433/metrics
              format: prometheus
              authMode: bearer
              # As many as one worker runs at once.
              targetValue: '16'
            valueLocation: 'hookline_queue_demand{queue="command"}'
        - { <<: *trigger, metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="custom"}' } }

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: agent-spawner }
    spec:
      scaleTargetRef: { name: agent-spawner }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - {
            <<: *trigger,
            metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="session"}' },
          }
        - {
            <<: *trigger,
            metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="spawn_agent"}' },
          }
        - { <<: *trigger, metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="agent"}' } }

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: git-worker }
    spec:
      scaleTargetRef: { name: git-worker }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - { <<: *trigger, metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="trial"}' } }

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: { name: messenger }
    spec:
      scaleTargetRef: { name: messenger }
      minReplicaCount: 1
      maxReplicaCount: 10
      triggers:
        - {
            <<: *trigger,
            metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="post_message"}' },
          }
        - {
            <<: *trigger,
            metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="emit_event"}' },
          }
        - {
            <<: *trigger,
            metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="task_transition"}' },
          }
        - { <<: *trigger, metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="http"}' } }
        - {
            <<: *trigger,
            metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="create_task"}' },
          }
        - { <<: *trigger, metadata: { <<: *metrics, valueLocation: 'hookline_queue_demand{queue="deny"}' } }

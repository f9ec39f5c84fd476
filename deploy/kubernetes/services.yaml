# One list, so that the services can share their common parts.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: orchestrator }
    spec:
      replicas: 2
      selector: { matchLabels: { app: hookline, service: orchestrator } }
      template:
        metadata: { labels: { app: hookline, service: orchestrator } }
        spec:
          <<: &pod # Else a Service named hookline would set variables that begin with HOOKLINE_.
            enableServiceLinks: false
            automountServiceAccountToken: false
            securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
          containers:
            - <<: &container
                name: hookline
                image: hookline
                ports: [{ name: http, containerPort: 7433 }]
                startupProbe:
                  { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
                livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
                readinessProbe:
                  { httpGet: { path: /readyz, port: http }, periodSeconds: 5, timeoutSeconds: 5 }
                resources: { requests: { cpu: 100m, memory: 256Mi } }
                securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
              args: [serve, orchestrator, --host=0.0.0.0, --port=7433]
              env:
                - &nats {
                    name: HOOKLINE_NATS_URL,
                    valueFrom: { secretKeyRef: { name: hookline, key: HOOKLINE_NATS_URL } },
                  }
                - &metrics {
                    name: HOOKLINE_METRICS_TOKEN,
                    valueFrom: { secretKeyRef: { name: hookline, key: HOOKLINE_METRICS_TOKEN } },
                  }
                - &database {
                    name: HOOKLINE_DATABASE_URL,
                    valueFrom: { secretKeyRef: { name: hookline, key: HOOKLINE_DATABASE_URL } },
                  }
                - {
                    name: HOOKLINE_TOKEN,
                    valueFrom: { secretKeyRef: { name: hookline, key: HOOKLINE_TOKEN } },
                  }
                - name: HOOKLINE_GITHUB_WEBHOOK_SECRET
                  valueFrom:
                    secretKeyRef: { name: hookline, key: HOOKLINE_GITHUB_WEBHOOK_SECRET, optional: true }
                - { name: HOOKLINE_URL, value: 'http://hookline:7433' }

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: event-store }
    spec:
      replicas: 2
      selector: { matchLabels: { app: hookline, service: event-store } }
      template:
        metadata: { labels: { app: hookline, service: event-store } }
        spec:
          <<: *pod
          containers:
            - <<: *container
              args: [serve, event-store, --host=0.0.0.0, --port=7433]
              env: [*nats, *metrics, *database]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: hook-dispatcher }
    spec:
      replicas: 2
      selector: { matchLabels: { app: hookline, service: hook-dispatcher } }
      template:
        metadata: { labels: { app: hookline, service: hook-dispatcher } }
        spec:
          <<: *pod
          containers:
            - <<: *container
              args: [serve, hook-dispatcher, --host=0.0.0.0, --port=7433]
              env: [*nats, *metrics, *database]

  # The one pod that has the repository. It moves the target, and does the work that needs the workspace itself.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: watcher }
    spec:
      replicas: 1
      strategy: { type: Recreate }
      selector: { matchLabels: { app: hookline, service: watcher } }
      template:
        metadata: { labels: { app: hookline, service: watcher } }
        spec:
          <<: *pod
          volumes:
            - { name: workspace, persistentVolumeClaim: { claimName: hookline-workspace } }
            - { name: worktrees, persistentVolumeClaim: { claimName: hookline-worktrees } }
          containers:
            - <<: *container
              name: watcher
              args: [serve, watcher, --host=0.0.0.0, --port=7433, --trust]
              volumeMounts: &mounts
                - { name: workspace, mountPath: /workspace }
                - { name: worktrees, mountPath: /workspace.worktrees }
              env: [*nats, *metrics, *database]
            - <<: *container
              name: git-worker
              ports: [{ containerPort: 7434 }]
              startupProbe:
                { httpGet: { path: /healthz, port: 7434 }, periodSeconds: 2, failureThreshold: 60 }
              livenessProbe: { httpGet: { path: /healthz, port: 7434 }, timeoutSeconds: 5 }
              readinessProbe: { httpGet: { path: /readyz, port: 7434 }, periodSeconds: 5, timeoutSeconds: 5 }
              args: [serve, git-worker, --host=0.0.0.0, --port=7434, --trust]
              volumeMounts: *mounts
              env: [*nats, *metrics]
            - <<: *container
              name: command-worker
              ports: [{ containerPort: 7435 }]
              startupProbe:
                { httpGet: { path: /healthz, port: 7435 }, periodSeconds: 2, failureThreshold: 60 }
              livenessProbe: { httpGet: { path: /healthz, port: 7435 }, timeoutSeconds: 5 }
              readinessProbe: { httpGet: { path: /readyz, port: 7435 }, periodSeconds: 5, timeoutSeconds: 5 }
              args: [serve, command-worker, --host=0.0.0.0, --port=7435, --trust]
              volumeMounts: *mounts
              env: [*nats, *metrics]
            - <<: *container
              name: agent-spawner
              ports: [{ containerPort: 7436 }]
              startupProbe:
                { httpGet: { path: /healthz, port: 7436 }, periodSeconds: 2, failureThreshold: 60 }
              livenessProbe: { httpGet: { path: /healthz, port: 7436 }, timeoutSeconds: 5 }
              readinessProbe: { httpGet: { path: /readyz, port: 7436 }, periodSeconds: 5, timeoutSeconds: 5 }
              args: [serve, agent-spawner, --host=0.0.0.0, --port=7436, --trust]
              volumeMounts: *mounts
              env: [*nats, *metrics]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: command-worker }
    spec:
      selector: { matchLabels: { app: hookline, service: command-worker } }
      template:
        metadata: { labels: { app: hookline, service: command-worker } }
        spec:
          <<: *pod
          # Scaling down waits for running actions, for as long as HOOKLINE_DRAIN_SECONDS allows.
          terminationGracePeriodSeconds: 3620
          volumes: [{ name: copy, emptyDir: {} }]
          containers:
            - <<: *container
              args: [serve, command-worker, --remote, --host=0.0.0.0, --port=7433]
              workingDir: /copy
              volumeMounts: [{ name: copy, mountPath: /copy }]
              env:
                - *nats
                - *metrics
                - &drain { name: HOOKLINE_DRAIN_SECONDS, value: '3600' }
                - &api { name: HOOKLINE_URL, value: 'http://hookline:7433' }
                - &token
                  name: HOOKLINE_TOKEN
                  valueFrom: { secretKeyRef: { name: hookline-workers, key: HOOKLINE_WORKER_TOKEN } }

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: agent-spawner }
    spec:
      selector: { matchLabels: { app: hookline, service: agent-spawner } }
      template:
        metadata: { labels: { app: hookline, service: agent-spawner } }
        spec:
          <<: *pod
          terminationGracePeriodSeconds: 3620
          volumes: [{ name: copy, emptyDir: {} }]
          containers:
            - <<: *container
              args: [serve, agent-spawner, --remote, --host=0.0.0.0, --port=7433]
              workingDir: /copy
              volumeMounts: [{ name: copy, mountPath: /copy }]
              env: [*nats, *metrics, *drain, *api, *token]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: git-worker }
    spec:
      selector: { matchLabels: { app: hookline, service: git-worker } }
      template:
        metadata: { labels: { app: hookline, service: git-worker } }
        spec:
          <<: *pod
          terminationGracePeriodSeconds: 3620
          volumes: [{ name: copy, emptyDir: {} }]
          containers:
            - <<: *container
              args: [serve, git-worker, --remote, --host=0.0.0.0, --port=7433]
              workingDir: /copy
              volumeMounts: [{ name: copy, mountPath: /copy }]
              env: [*nats, *metrics, *drain, *api, *token]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: messenger }
    spec:
      selector: { matchLabels: { app: hookline, service: messenger } }
      template:
        metadata: { labels: { app: hookline, service: messenger } }
        spec:
          <<: *pod
          terminationGracePeriodSeconds: 3620
          containers:
            - <<: *container
              args: [serve, messenger, --host=0.0.0.0, --port=7433]
              env: [*nats, *metrics, *drain]

  - apiVersion: v1
    kind: Service
    metadata: { name: hookline }
    spec:
      selector: { app: hookline, service: orchestrator }
      ports: [{ name: http, port: 7433, targetPort: http }]

# Its data is disposable, since the store is the truth: one copy on scratch space is enough.
apiVersion: apps/v1
kind: Deployment
metadata: { name: nats }
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: { app: hookline, service: nats } }
  template:
    metadata: { labels: { app: hookline, service: nats } }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsUser: 1000, runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      volumes:
        - { name: config, configMap: { name: nats } }
        - { name: data, emptyDir: {} }
      containers:
        - name: nats
          image: nats:2.11-alpine
          command: [nats-server]
          args:
            [
              --config,
              /etc/nats/nats.conf,
              --addr,
              0.0.0.0,
              --http_port,
              '8222',
              --jetstream,
              --store_dir,
              /data,
            ]
          env:
            - { name: OWN, valueFrom: { secretKeyRef: { name: hookline, key: HOOKLINE_NATS_PASSWORD } } }
            - {
                name: LISTENER,
                valueFrom: { secretKeyRef: { name: hookline, key: HOOKLINE_LISTENER_PASSWORD } },
              }
            - { name: NATS_HOOKLINE_PASSWORD, value: '"$(OWN)"' }
            - { name: NATS_LISTENER_PASSWORD, value: '"$(LISTENER)"' }
          volumeMounts:
            - { name: config, mountPath: /etc/nats }
            - { name: data, mountPath: /data }
          livenessProbe: { httpGet: { path: /healthz, port: 8222 }, initialDelaySeconds: 10 }
          readinessProbe: { httpGet: { path: /healthz, port: 8222 }, periodSeconds: 2 }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  selector: { app: hookline, service: nats }
  ports:
    - { name: client, port: 4222 }

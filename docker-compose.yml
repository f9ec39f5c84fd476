# docs/operating.md says how to use this.
name: hookline

x-settings: &settings
  HOOKLINE_NATS_URL: nats://hookline:${HOOKLINE_NATS_PASSWORD:?set it in .env}@nats:4222
  HOOKLINE_METRICS_TOKEN: ${HOOKLINE_METRICS_TOKEN:-}

x-store-settings: &store-settings
  <<: *settings
  # This PostgreSQL has no TLS, and only the containers' own network reaches it.
  HOOKLINE_DATABASE_URL: postgres://hookline:${HOOKLINE_POSTGRES_PASSWORD:?set it in .env}@postgres:5432/hookline?sslmode=disable

x-service: &service
  build: { context: ., dockerfile: deploy/Dockerfile }
  user: ${HOOKLINE_RUN_AS:-1000:1000}
  restart: unless-stopped
  # Ten seconds to drain, and then time to interrupt what is left and say so.
  stop_grace_period: 20s
  environment: *settings
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }
  healthcheck:
    test: [CMD, curl, --fail, --silent, 'http://127.0.0.1:7433/readyz']
    interval: 5s
    start_period: 60s

# A worktree names its repository by absolute path, so the containers see the repository at the path that it has on the host.
x-with-workspace: &with-workspace
  <<: *service
  working_dir: ${HOOKLINE_WORKSPACE:?set it in .env to the absolute path of your repository}
  volumes:
    - type: bind
      source: &folder ${HOOKLINE_MOUNT:-${HOOKLINE_WORKSPACE}}
      target: *folder
    # For hooks and worktrees that name this path.
    - type: bind
      source: ${HOOKLINE_WORKSPACE}
      target: /workspace
    # The worktrees of tasks that are worked on beside the repository.
    - type: bind
      source: &worktrees ${HOOKLINE_WORKTREES:-${HOOKLINE_WORKSPACE}.worktrees}
      target: *worktrees

# A remote worker keeps its own copy of the repository, and shares no volume.
x-remote: &remote
  <<: *service
  user: 1000:1000
  environment:
    <<: *settings
    HOOKLINE_URL: http://orchestrator:7433
    HOOKLINE_TOKEN: ${HOOKLINE_WORKER_TOKEN:-}

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: hookline
      POSTGRES_PASSWORD: ${HOOKLINE_POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, hookline]
      interval: 2s
      start_period: 60s

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: nats-server --config /etc/nats/hookline.conf --addr 0.0.0.0 --http_port 8222 --jetstream --store_dir /data
    environment:
      NATS_HOOKLINE_PASSWORD: '"${HOOKLINE_NATS_PASSWORD:?set it in .env}"'
      NATS_LISTENER_PASSWORD: '"${HOOKLINE_LISTENER_PASSWORD:?set it in .env}"'
    ports: ['127.0.0.1:4222:4222']
    volumes: [nats:/data, ./deploy/nats.conf:/etc/nats/hookline.conf:ro]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8222/healthz']
      interval: 2s
      start_period: 60s

  orchestrator:
    <<: *service
    ports: ['127.0.0.1:7433:7433']
    environment:
      <<: *store-settings
      HOOKLINE_URL: http://orchestrator:7433
      HOOKLINE_TOKEN: ${HOOKLINE_TOKEN:?set it in .env}
      HOOKLINE_GITHUB_WEBHOOK_SECRET: ${HOOKLINE_GITHUB_WEBHOOK_SECRET:-}
    command: serve orchestrator --host 0.0.0.0 --port 7433

  event-store:
    <<: *service
    environment: *store-settings
    command: serve event-store --host 0.0.0.0 --port 7433

  hook-dispatcher:
    <<: *service
    environment: *store-settings
    command: serve hook-dispatcher --host 0.0.0.0 --port 7433

  watcher:
    <<: *with-workspace
    environment: *store-settings
    command: serve watcher --host 0.0.0.0 --port 7433 --trust

  command-worker:
    <<: *with-workspace
    command: serve command-worker --host 0.0.0.0 --port 7433 --trust

  agent-spawner:
    <<: *with-workspace
    command: serve agent-spawner --host 0.0.0.0 --port 7433 --trust

  git-worker:
    <<: *with-workspace
    command: serve git-worker --host 0.0.0.0 --port 7433 --trust

  remote-command-worker:
    <<: *remote
    command: serve command-worker --remote --host 0.0.0.0 --port 7433

  remote-agent-spawner:
    <<: *remote
    command: serve agent-spawner --remote --host 0.0.0.0 --port 7433

  remote-git-worker:
    <<: *remote
    command: serve git-worker --remote --host 0.0.0.0 --port 7433

  messenger:
    <<: *service
    command: serve messenger --host 0.0.0.0 --port 7433

volumes:
  postgres:
  nats:

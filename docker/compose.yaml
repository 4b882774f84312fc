# Reads its secrets, and any other setting, from docker/.env. See docs/deploy.md.
name: hookline

# No image name: each service gets its own tag of the one cached build, and nothing is pulled in its place.
x-hookline: &hookline
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file:
    - path: .env
      required: false
  environment:
    HOST: 0.0.0.0
    PORT: '4665'
    DATABASE_URL: postgres://hookline:${POSTGRES_PASSWORD:?set it in docker/.env, from openssl rand -hex 32}@postgres:5432/hookline
    REDIS_URL: redis://redis:6379
    HOOKLINE_ADMIN_KEY: ${HOOKLINE_ADMIN_KEY:?set it in docker/.env, from openssl rand -hex 32}
    HOOKLINE_SECRET_KEY: ${HOOKLINE_SECRET_KEY:?set it in docker/.env, from openssl rand -hex 32}
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  networks: [default, storage]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  mem_limit: 1g
  restart: unless-stopped
  # Twice HOOKLINE_STOP_GRACE_MS, and 10 s.
  stop_grace_period: 30s

services:
  api:
    <<: *hookline
    command: [start, api]
    ports: ['${PUBLISH:-127.0.0.1:4665}:4665']

  hook-worker:
    <<: *hookline
    command: [start, hook-worker]

  agent-worker:
    <<: *hookline
    command: [start, agent-worker]

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: hookline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env, from openssl rand -hex 32}
    volumes: ['postgres:/var/lib/postgresql/data']
    networks: [storage]
    shm_size: 256m
    restart: unless-stopped
    healthcheck:
      # Over TCP: while the image first sets itself up, a temporary server answers on the Unix socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, hookline]
      interval: 2s
      timeout: 5s
      retries: 30

  redis:
    image: redis:7-bookworm
    # It only tells workers where to look, so it keeps nothing on disk.
    command: [redis-server, --save, '', --maxmemory-policy, noeviction]
    networks: [storage]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      timeout: 5s
      retries: 30

networks:
  storage:
    internal: true

volumes:
  postgres:

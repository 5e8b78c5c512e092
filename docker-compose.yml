# UNCHART_API_KEYS=some-long-secret docker compose up
# With a GPU worker too: docker compose --profile gpu up
name: unchart

x-part: &part
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  volumes: ["data:/data"]
  depends_on:
    redis:
      condition: service_healthy
  environment: &environment
    UNCHART_REDIS_URL: redis://redis:6379/0
    UNCHART_SOURCE_ALLOW: ${UNCHART_SOURCE_ALLOW:-}

x-worker: &worker
  <<: *part
  healthcheck:
    test: ["CMD", "unchart", "health", "worker"]
    start_period: 120s

services:
  gateway:
    <<: *part
    command: ["gateway", "--host", "0.0.0.0"]
    ports: ["127.0.0.1:8000:8000"]
    environment:
      <<: *environment
      UNCHART_API_KEYS: ${UNCHART_API_KEYS:-}  # the gateway refuses to start without one
    healthcheck:
      test: ["CMD", "unchart", "health", "gateway"]
      start_period: 20s

  worker:
    <<: *worker
    command: ["worker"]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      dockerfile: Dockerfile.gpu
    command: ["worker", "--all-cores"]
    volumes: ["data:/data", "kernels:/kernels"]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    command: ["redis-server", "--appendonly", "yes", "--appendfsync", "always", "--save", "", "--maxmemory-policy", "noeviction"]
    volumes: ["redis:/data"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  data:
  kernels:
  redis:

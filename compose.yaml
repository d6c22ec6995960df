# The production stack. Put an HTTPS proxy in front of port 8000: see docs/deployment.md.
x-site: &site
  build: .
  init: true
  restart: unless-stopped
  env_file: .env # Any other setting goes there.
  environment:
    DATABASE_URL: postgres://tennis:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/tennis
    CELERY_BROKER_URL: redis://redis/0
    SECRET_KEY: ${SECRET_KEY:?Set SECRET_KEY in .env}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *site
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *site
    command: [worker]
    deploy: {replicas: 2} # One for each tour.

  beat:
    <<: *site
    command: [beat]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tennis
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tennis]
      interval: 5s

  # Needs no volume: queued runs are rows in the database, and are sent again.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:

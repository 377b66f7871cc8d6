# Put the four secrets in .env first; docs/deployment.md shows how.
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: errata
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, errata]
      interval: 2s
      retries: 30
    restart: unless-stopped

  service:
    build: { context: ., target: service }
    environment:
      DATABASE_URL: postgresql://errata:${POSTGRES_PASSWORD:?}@postgres/errata
      ERRATA_SECRET: ${ERRATA_SECRET:?}
      ERRATA_ADMIN_KEY: ${ERRATA_ADMIN_KEY:?}
      ERRATA_RUNNER_URLS: http://runner:8000/v1
      ERRATA_RUNNER_SECRET: ${ERRATA_RUNNER_SECRET:?}
    ports: ['127.0.0.1:4000:4000']
    depends_on:
      postgres: { condition: service_healthy }
    stop_grace_period: 30s
    restart: unless-stopped

  runner:
    build: { context: ., target: runner }
    environment:
      ERRATA_RUNNER_SECRET: ${ERRATA_RUNNER_SECRET:?}
    volumes: [models:/models]
    # On a machine with an NVIDIA GPU, add `gpus: all`.
    restart: unless-stopped

volumes:
  postgres:
  models:

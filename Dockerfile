# Two targets: `service`, the default, and `runner`.

FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY evaluators evaluators
COPY migrations migrations
COPY src src
RUN npx tsc && chmod +x dist/src/cli/main.js && npm prune --omit=dev --omit=optional --ignore-scripts

# PyPI's torch brings its own CUDA libraries, so this one image runs with a GPU or without.
FROM python:3.11-slim-bookworm AS runner
WORKDIR /app
COPY gpu-runner/requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt \
  && useradd --create-home --uid 1000 runner \
  && install --directory --owner runner /models
COPY gpu-runner/errata_runner errata_runner
USER 1000
ENV HF_HOME=/models
VOLUME /models
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["python", "-m", "errata_runner", "--host", "0.0.0.0", "--port", "8000"]

FROM node:24-bookworm-slim AS service
# PostgreSQL serves as the embedded database when DATABASE_URL is not set.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends postgresql-15 tini \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --mode 700 /data \
  && ln -s /app/dist/src/cli/main.js /usr/local/bin/errata
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
USER 1000
ENV NODE_ENV=production ERRATA_HOST=0.0.0.0 ERRATA_DATA_DIR=/data
VOLUME /data
EXPOSE 4000
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch('http://127.0.0.1:4000/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
# tini reaps the embedded PostgreSQL, which runs as a daemon.
ENTRYPOINT ["tini", "--", "errata"]
CMD ["serve"]

# PostgreSQL, two servers and nginx. docs/operations.md says what to put in .env.
name: inkwarden

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-server: &server
  <<: *confined
  build: { context: ., target: server }
  init: true
  read_only: true
  tmpfs: [/tmp]
  volumes: ['files:/data']
  env_file: .env
  environment:
    DATABASE_URL: postgres://inkwarden@database/inkwarden
    # Apart from the address, it needs no percent-encoding.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    AI_KEY_SECRET: ${AI_KEY_SECRET:?set it in .env}
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8080}
    # The servers publish no port, so requests come from nginx on this project's network.
    TRUST_PROXY: uniquelocal
    LOG_LEVEL: ${LOG_LEVEL:-info}
  stop_grace_period: 30s
  depends_on:
    database: { condition: service_healthy }

services:
  database:
    <<: *confined
    image: postgres:17-bookworm
    user: postgres
    environment:
      POSTGRES_USER: inkwarden
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ['database:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=inkwarden]
      interval: 5s
      start_period: 60s

  one: *server
  two: *server

  proxy:
    <<: *confined
    build: { context: ., target: proxy }
    ports: ['127.0.0.1:8080:8080']
    # nginx looks the servers up once, so it restarts when they are replaced.
    depends_on:
      one: { condition: service_healthy, restart: true }
      two: { condition: service_healthy, restart: true }

volumes:
  database:
  files:

# cp settings.env .env, edit it, then: docker compose up --detach --build
name: hakam

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # which rotates

x-hakam: &hakam
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://hakam@postgres/hakam
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
  volumes:
    - data:/var/lib/hakam
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    upgrade:
      condition: service_completed_successfully

services:
  # Its log has the link for creating the administrator.
  upgrade:
    <<: *hakam
    command: hakam upgrade
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *hakam
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready/', timeout=5)"]
      interval: 30s
      start_period: 30s

  worker:
    <<: *hakam
    command: hakam worker --concurrency 3 --no-beat

  beat:
    <<: *hakam
    command: celery --quiet --app hakam beat

  # Every night at 03:00 UTC.
  backup:
    <<: *hakam
    command:
      - sh
      - -c
      - while sleep $$((86400 - ($$(date +%s) - 10800) % 86400)); do hakam backup /var/backups/hakam --keep 14; done
    volumes:
      - data:/var/lib/hakam
      - backups:/var/backups/hakam

  postgres:
    <<: *service
    image: postgres:15
    shm_size: 256mb
    # Otherwise an error's log entry quotes the row and the statement.
    command: postgres -c log_error_verbosity=terse -c log_min_error_statement=panic
    environment:
      POSTGRES_USER: hakam
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hakam]
      interval: 3s
      retries: 100

  # It only announces jobs, and so keeps nothing.
  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""]

  proxy:
    <<: *service
    image: caddy:2
    environment:
      HAKAM_URL: ${HAKAM_URL:?Set HAKAM_URL in .env}
      HAKAM_BIND: web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  backups:
  certificates:
  data:
  postgres:

# Put DEALPROOF_DAILY_SECRET and DEALPROOF_ADMIN_TOKEN in a file called .env beside this one, then:
#   docker compose up -d --scale worker=4
x-dealproof: &dealproof
  image: dealproof
  # The api service builds the image for both. Two builds of one name can collide.
  pull_policy: never
  init: true
  restart: unless-stopped
  # The API and the workers must read the same calendar: docker compose exec api dealproof calendar week
  volumes: ["data:/data"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  DEALPROOF_REDIS_URL: redis://redis:6379/0
  DEALPROOF_DAILY_SECRET: ${DEALPROOF_DAILY_SECRET:?make one with openssl rand -hex 32 and back it up}
  DEALPROOF_TIMEZONE: ${DEALPROOF_TIMEZONE:-}
  DEALPROOF_GAMES: ${DEALPROOF_GAMES:-}
  DEALPROOF_PRACTICE_AHEAD: ${DEALPROOF_PRACTICE_AHEAD:-10000}
  DEALPROOF_DAYS_AHEAD: ${DEALPROOF_DAYS_AHEAD:-30}

services:
  redis:
    image: redis:7.4-alpine
    # docs/storage.md gives the reason for appendfsync.
    command: >-
      redis-server --appendonly yes --appendfsync no --save ""
      --maxmemory ${REDIS_MEMORY:-2gb} --maxmemory-policy noeviction
    restart: unless-stopped
    volumes: ["redis:/data"]
    networks: [store]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 10s

  api:
    <<: *dealproof
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    depends_on: [redis]
    command: [serve, --workers, "0"]
    environment:
      <<: *settings
      DEALPROOF_ADMIN_TOKEN: ${DEALPROOF_ADMIN_TOKEN:?make one with openssl rand -hex 32}
      DEALPROOF_API_PROCESSES: ${DEALPROOF_API_PROCESSES:-1}
      # Every origin above the frame, not only its parent: https://example.org,https://portal.example
      DEALPROOF_FRAME_ANCESTORS: ${DEALPROOF_FRAME_ANCESTORS:-}
      DEALPROOF_ROOT_PATH: ${DEALPROOF_ROOT_PATH:-}
      DEALPROOF_SUPPORT_URL: ${DEALPROOF_SUPPORT_URL:-}
    networks: [store, front]

  worker:
    <<: *dealproof
    depends_on: [redis, api]
    command: [worker, --workers, "1"]
    environment: *settings
    networks: [store]
    # The image's check asks the API, which a worker does not run. /metrics counts the workers.
    healthcheck:
      disable: true

  nginx:
    image: nginx:1.28-alpine
    restart: unless-stopped
    # nginx looks the API's address up as it starts: restart it too when the API's container is made anew.
    depends_on: [api]
    ports: ["${HTTP_PORT:-80}:80"]
    volumes:
      - ./nginx/dealproof.conf:/etc/nginx/conf.d/default.conf:ro
      - ./nginx/upstream-compose.conf:/etc/nginx/conf.d/upstream.conf:ro
    networks: [front]

# Redis has no password, so it is on a network that only the API and the workers reach.
networks:
  store:
    internal: true
  front: {}

volumes:
  data: {}
  redis: {}

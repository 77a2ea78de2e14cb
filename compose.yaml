# Replicas of Pagewell that share one Valkey, behind a load balancer on 127.0.0.1:3000.
name: pagewell

services:
  pagewell:
    build: .
    deploy:
      replicas: 2
    environment:
      ACCESS_TOKENS: ${ACCESS_TOKENS:?Set ACCESS_TOKENS to one or more long random strings}
      ALLOWED_HOSTS: ${ALLOWED_HOSTS:-}
      LOG_FORMAT: json
      PAGEWELL_REDIS_URL: redis://valkey:6379
      SERVER_TRUST_PROXY: "true"
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than PAGEWELL_SHUTDOWN_TIMEOUT_MS, so that calls in flight can finish.
    stop_grace_period: 30s
    restart: unless-stopped
    networks: [default, state]
    depends_on:
      valkey:
        condition: service_healthy

  valkey:
    image: valkey/valkey:8-alpine
    command: [valkey-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    restart: unless-stopped
    networks: [state]
    volumes: ["valkey:/data"]

  balancer:
    image: caddy:2-alpine
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped
    depends_on: [pagewell]

configs:
  caddyfile:
    content: |
      {
        admin off
      }
      :3000 {
        reverse_proxy {
          dynamic a pagewell 3000 {
            refresh 5s
          }
          # A 2025 client's session lives on one replica, so each token keeps to one.
          lb_policy header Authorization {
            fallback ip_hash
          }
          lb_try_duration 10s
          # Shorter than the replicas' 65 s, so that no request meets a closing connection.
          transport http {
            keepalive 60s
          }
        }
      }

networks:
  state:
    internal: true

volumes:
  valkey:

# One host, with HTTPS. In this folder:
#   echo HEARTS_DOMAIN=hearts.example.org > .env && docker compose up --detach --build
name: hearts

services:
  hearts:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    stop_grace_period: 60s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Any other HEARTS_ setting can go in .env.
    env_file: [{path: .env, required: false}]
    environment:
      HEARTS_PUBLIC_URL: https://${HEARTS_DOMAIN:?Set HEARTS_DOMAIN in .env}
      HEARTS_TRUSTED_PROXIES: 172.28.1.0/24
    volumes: ["data:/data"]

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      HEARTS_DOMAIN: ${HEARTS_DOMAIN}
      UPSTREAM: hearts:8000
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

networks:
  default:
    ipam:
      config: [{subnet: 172.28.1.0/24}]

volumes:
  data:
  certificates:

# Wingbeat behind Caddy, which gets and renews the certificate. See docs/hosting.md.
name: wingbeat

services:
  wingbeat:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    environment:
      WINGBEAT_PUBLIC_URL: https://${DOMAIN:?put DOMAIN=wingbeat.example.org in deploy/.env}
      # The server publishes no port, so only Caddy and this host can reach it, at private addresses.
      # If you publish one, narrow this list to Caddy's address.
      WINGBEAT_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7
      # Taken from .env if it is there.
      WINGBEAT_ACCESS_KEY:
      WINGBEAT_GRACE: "60"
    # The grace period, and then time to save.
    stop_grace_period: 75s
    volumes:
      - data:/data
    networks: [inner]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  caddy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [outer, inner]

networks:
  inner:
    internal: true
  outer:
    # Without it, Docker shows Caddy one address for all who come by IPv6.
    enable_ipv6: true

volumes:
  data:
  certificates:

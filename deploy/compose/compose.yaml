# A fleet of two daemons behind HAProxy, at http://127.0.0.1:8480. In this folder:
#   openssl rand -hex 32 > token && docker compose up --build
# For other machines, add a service for each and write machines.cfg again:
#   ../fleet config machine-1:8470 machine-2:8470 --device llvmpipe > machines.cfg
name: tidepool

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-machine: &machine
  <<: *confined
  build:
    context: ../..
    dockerfile: deploy/Containerfile
  secrets: [token]
  volumes: [/home/tidepool] # the store and the shader cache
  tmpfs: [/tmp]
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, curl, --silent, --fail, "http://127.0.0.1:8470/readyz"]
    interval: 10s
  # For a GPU that Mesa drives, with the id of the host's render group:
  # devices: [/dev/dri]
  # group_add: ["104"]

services:
  machine-1:
    <<: *machine
    hostname: machine-1
  machine-2:
    <<: *machine
    hostname: machine-2
  proxy:
    <<: *confined
    image: haproxy:2.6
    command: [haproxy, -f, /etc/tidepool/haproxy.cfg, -f, /etc/tidepool/machines.cfg]
    environment:
      TIDEPOOL_LISTEN: 0.0.0.0:8480
    ports: ["127.0.0.1:8480:8480"]
    volumes:
      - ../haproxy.cfg:/etc/tidepool/haproxy.cfg:ro
      - ./machines.cfg:/etc/tidepool/machines.cfg:ro
    # HAProxy looks the machines' names up once, so it restarts with them.
    depends_on:
      machine-1: {condition: service_healthy, restart: true}
      machine-2: {condition: service_healthy, restart: true}

secrets:
  token:
    file: token

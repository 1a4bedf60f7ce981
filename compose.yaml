# One machine with HTTPS, PostgreSQL, an object store, a server and a worker. See docs/operations.md.
name: unlit

x-service: &service
  restart: unless-stopped
  logging: { driver: local }

x-unlit: &unlit
  <<: *service
  build: .
  init: true
  # A server takes up to 10 seconds to finish the requests in hand.
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [front, back]
  environment:
    UNLIT_DATABASE: postgres://unlit:${DATABASE_PASSWORD:?Set it in .env}@database/unlit
    UNLIT_OBJECTS: http://unlit:${OBJECTS_SECRET:?Set it in .env}@objects:8333/unlit
  depends_on:
    database: { condition: service_healthy }
    objects: { condition: service_healthy }

services:
  https:
    <<: *service
    image: caddy:2
    command: caddy run --config /Caddyfile --adapter caddyfile
    configs: [Caddyfile]
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [front]
    volumes: [certificates:/data]

  server:
    <<: *unlit
    # The server publishes no port, so whatever reaches it from a private address is in this file.
    command: >-
      serve --host 0.0.0.0 --url https://${DOMAIN:?Set it in .env}
      --proxies 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
      --metrics-port 9464 --metrics-host 0.0.0.0
    volumes: [backups:/backups]

  worker:
    <<: *unlit
    command: worker --metrics-port 9464 --metrics-host 0.0.0.0
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - fetch('http://127.0.0.1:9464/metrics').then((got) => got.text()).then((text) => assert.match(text, /^unlit_database_up 1/m))
      start_period: 2m

  database:
    <<: *service
    image: postgres:15
    shm_size: 256mb
    environment:
      POSTGRES_USER: unlit
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set it in .env}
    healthcheck:
      # Over TCP, which is closed while the image first sets itself up.
      test: pg_isready -h 127.0.0.1 -U unlit
      interval: 10s
      start_period: 2m
    networks: [back]
    volumes: [database:/var/lib/postgresql/data]

  objects:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port asks for a key, so the others stay on the container's loopback.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumePreallocate=false
      -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: unlit
      AWS_SECRET_ACCESS_KEY: ${OBJECTS_SECRET:?Set it in .env}
    healthcheck:
      # It also makes the bucket, the first time.
      test: >-
        echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -qw unlit
        || { echo s3.bucket.create -name unlit | weed shell -master=127.0.0.1:9333; exit 1; }
      interval: 10s
      start_period: 2m
    networks: [back]
    volumes: [objects:/data]

configs:
  Caddyfile:
    # A failed request's log would hold its path, and a Sensor Logger address is a secret.
    content: |
      {
      	log {
      		exclude http.log.error http.handlers.reverse_proxy
      	}
      }
      ${DOMAIN:?Set it in .env} {
      	reverse_proxy server:8080
      }

networks:
  front:
  back: { internal: true }

volumes:
  backups:
  certificates:
  database:
  objects:

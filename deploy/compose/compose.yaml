# Run ./init, then docker compose up --build --wait. See docs/deploy.md.
name: rehearse

x-confined: &confined
  restart: unless-stopped
  read_only: true
  # Java unpacks native libraries there.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-environment: &environment
  QUARKUS_DATASOURCE_JDBC_URL: ${DATABASE_URL:-jdbc:postgresql://postgres:5432/rehearse}
  QUARKUS_DATASOURCE_USERNAME: ${DATABASE_USER:-rehearse}
  QUARKUS_DATASOURCE_PASSWORD: ${DATABASE_PASSWORD:?run ./init first}
  KAFKA_BOOTSTRAP_SERVERS: ${KAFKA_SERVERS:-kafka:9092}
  KAFKA_SECURITY_PROTOCOL: ${KAFKA_PROTOCOL:-SASL_PLAINTEXT}
  KAFKA_SASL_MECHANISM: ${KAFKA_MECHANISM:-PLAIN}
  KAFKA_SASL_JAAS_CONFIG: >-
    org.apache.kafka.common.security.${KAFKA_LOGIN_MODULE:-plain.PlainLoginModule} required
    username="${KAFKA_USER:-rehearse}" password="${KAFKA_PASSWORD:?run ./init first}";
  KAFKA_SSL_TRUSTSTORE_TYPE:
  KAFKA_SSL_TRUSTSTORE_LOCATION:
  REHEARSE_SERVICE_KEY: ${REHEARSE_SERVICE_KEY:?run ./init first}
  REHEARSE_SCHEDULER_URL: http://scheduler:8080
  REHEARSE_PUBLIC_URL:
  REHEARSE_ALLOWED_HOSTS:

x-encryption: &encryption
  REHEARSE_ENCRYPTION_KEY: ${REHEARSE_ENCRYPTION_KEY:?run ./init first}
  REHEARSE_OLD_ENCRYPTION_KEYS:

x-build: &build
  context: ../..
  dockerfile: deploy/image/Dockerfile

x-service: &service
  <<: *confined
  environment: *environment
  env_file: [{path: settings.env, required: false}]
  volumes: ["./certificates:/certificates:ro"]
  mem_limit: 1536m
  # Above REHEARSE_DRAIN, which is 20s.
  stop_grace_period: ${REHEARSE_STOP_GRACE:-50s}
  depends_on:
    kafka: {condition: service_healthy, required: false}
    postgres: {condition: service_healthy, required: false}

services:
  proxy:
    <<: *confined
    image: nginx:1.28-alpine
    user: "101:101"
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/nginx/nginx.conf]
    ports: ["${REHEARSE_LISTEN:-127.0.0.1:8080}:8000"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ../helm/routes.conf:/etc/nginx/routes.conf:ro
    ulimits: {nofile: 65536}
    mem_limit: 512m

  scheduler:
    <<: *service
    image: ${REHEARSE_IMAGES:-rehearse}/scheduler:${REHEARSE_TAG:-local}
    build: {<<: *build, args: {SERVICE: scheduler}}
    environment:
      <<: [*environment, *encryption]
      REHEARSE_ADMIN_KEY: ${REHEARSE_ADMIN_KEY:?run ./init first}
      REHEARSE_SHARED_CONNECTIONS:

  simulation:
    <<: *service
    image: ${REHEARSE_IMAGES:-rehearse}/simulation:${REHEARSE_TAG:-local}
    build: {<<: *build, args: {SERVICE: simulation}}
    mem_limit: 2560m

  judge:
    <<: *service
    image: ${REHEARSE_IMAGES:-rehearse}/judge:${REHEARSE_TAG:-local}
    build: {<<: *build, args: {SERVICE: judge}}
    mem_limit: 2560m

  gpu-queue:
    <<: *service
    image: ${REHEARSE_IMAGES:-rehearse}/gpu-queue:${REHEARSE_TAG:-local}
    build: {<<: *build, args: {SERVICE: gpu-queue}}

  results:
    <<: *service
    image: ${REHEARSE_IMAGES:-rehearse}/results:${REHEARSE_TAG:-local}
    build: {<<: *build, args: {SERVICE: results}}
    environment:
      <<: [*environment, *encryption]
      REHEARSE_OIDC_CLIENT_SECRET:

  sandbox:
    <<: *service
    profiles: [sandbox]
    image: ${REHEARSE_IMAGES:-rehearse}/sandbox:${REHEARSE_TAG:-local}
    build: {<<: *build, target: sandbox}
    environment:
      <<: *environment
      REHEARSE_SLOTS: "0"
      REHEARSE_SANDBOX_SLOTS: "2"
      REHEARSE_SANDBOX_MAX_MB: "3072"
      REHEARSE_SANDBOX_SETUP_NETWORK:
    # Bubblewrap makes user namespaces, and mounts a /proc of its own.
    security_opt: ["no-new-privileges:true", seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    volumes: ["./certificates:/certificates:ro", "sandboxes:/sandboxes"]
    mem_limit: 11g

  postgres:
    profiles: [postgres]
    image: postgres:17
    restart: unless-stopped
    # Each replica of a service holds up to 20.
    command: [postgres, -c, max_connections=400, -c, shared_buffers=512MB]
    shm_size: 512m
    environment:
      POSTGRES_USER: rehearse
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?run ./init first}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, rehearse]
      interval: 5s
      start_period: 2m

  kafka:
    profiles: [kafka]
    image: apache/kafka:4.1.2
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: BROKER://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: BROKER://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: BROKER:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: BROKER
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_SASL_ENABLED_MECHANISMS: PLAIN
      KAFKA_SASL_MECHANISM_INTER_BROKER_PROTOCOL: PLAIN
      KAFKA_LISTENER_NAME_BROKER_PLAIN_SASL_JAAS_CONFIG: >-
        org.apache.kafka.common.security.plain.PlainLoginModule required
        username="rehearse" password="${KAFKA_PASSWORD}" user_rehearse="${KAFKA_PASSWORD}";
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      # There is no replica, so only the disk makes a message durable.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 2m

volumes:
  kafka:
  postgres:
  sandboxes:

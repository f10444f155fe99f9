# Sheaf on one machine: Kafka, two instances, workers, Prometheus and Grafana.
#
#   export SHEAF_HTTP_TOKEN=$(openssl rand -hex 16)
#   docker compose -f deploy/compose.yaml up --build --scale worker=3
name: sheaf

x-sheaf: &sheaf
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped

x-instance: &instance
  <<: *sheaf
  command: [serve]
  environment:
    SHEAF_BOOTSTRAP_SERVER: kafka:19092
    SHEAF_STANDBY_REPLICAS: "1"
    # Without a token, an instance refuses to start.
    SHEAF_HTTP_TOKEN: ${SHEAF_HTTP_TOKEN:-}
  mem_limit: 1536m
  stop_grace_period: 60s
  healthcheck:
    test: [CMD, curl, -fsS, "http://127.0.0.1:7890/ready"]
    interval: 5s
    timeout: 3s
    retries: 6
    start_period: 5m
  depends_on:
    kafka:
      condition: service_healthy

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: COMPOSE
      KAFKA_LISTENERS: COMPOSE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: COMPOSE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: COMPOSE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # The defaults of these need three brokers.
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 15s
      retries: 10

  # Not replicas of one service, because each instance needs a volume of its own.
  sheaf-1:
    <<: *instance
    ports: ["127.0.0.1:7890:7890"]
    volumes: ["state-1:/var/lib/sheaf"]
  sheaf-2:
    <<: *instance
    ports: ["127.0.0.1:7891:7890"]
    volumes: ["state-2:/var/lib/sheaf"]

  # Applies sheaf.yaml and exits. After an edit: docker compose -f deploy/compose.yaml run --rm config
  config:
    <<: *sheaf
    restart: "no"
    command: [config, apply, /etc/sheaf/sheaf.yaml]
    environment:
      SHEAF_BOOTSTRAP_SERVER: kafka:19092
    volumes: ["./sheaf.yaml:/etc/sheaf/sheaf.yaml:ro"]
    depends_on:
      sheaf-1:
        condition: service_healthy

  # Its handler, cat, writes each job to the log. Put your own command after the two dashes.
  worker:
    <<: *sheaf
    command: [work, "--", cat]
    environment:
      SHEAF_BOOTSTRAP_SERVER: kafka:19092
      SHEAF_CONCURRENCY: "4"
      SHEAF_METRICS_PORT: "9464"
    mem_limit: 512m
    # The drain takes up to 25 s, and handing back what is left a little more.
    stop_grace_period: 45s
    depends_on:
      sheaf-1:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Anyone on this machine may look, and there is no account to log in to.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/sheaf/dashboards/sheaf.json
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/sheaf.json:/etc/sheaf/dashboards/sheaf.json:ro
    depends_on: [prometheus]

volumes:
  kafka:
  state-1:
  state-2:
  prometheus:

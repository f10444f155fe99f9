# Every feature at once, for the chart's tests.
kafka:
  bootstrapServers: kafka-0.kafka:9093,kafka-1.kafka:9093
  configSecret: kafka-service
service:
  replicas: 3
  shards: 12
  sourceTopics: 'shop\..*|clicks'
  schemaRegistry: https://registry.example.com
  createTopics: false
  directQueues: [audit]
  readTokenSecret: sheaf-read-token
  tls: {secret: sheaf-tls, clientCaSecret: sheaf-clients}
  storage: {className: fast}
config:
  prune: true
  document:
    types:
      push: {queue: push, batch: {limit: 100, max_bytes: 500000}}
    queues:
      push: {rate: {items: 1000000, per: 1m}}
    sources:
      clicks: {topic: clicks, start: latest, enqueue: '{type: "click", payload: ., order_key: "\($key)"}'}
workers:
  push:
    image: my-handlers:1
    command: [python3, /app/push.py]
    queues: [push, 'a.b "c" (d)']
    concurrency: 8
    drainSeconds: 120
    configSecret: kafka-worker
    envFrom: [{secretRef: {name: push-gateway}}]
    autoscaling: {enabled: true, maxReplicas: 50}
  reports:
    image: my-java-worker:1
    queues: [reports]
    replicas: 0
    metricsPort: 0
monitoring:
  serviceMonitor: true
  alerts: true
  dashboard: true
  labels: {release: monitoring}
  runbookBase: https://git.example.com/sheaf/
  prometheusUrl: http://prometheus-operated.monitoring:9090
  prometheusAuth: {name: prometheus-login}

# Built from deploy/Dockerfile and pushed to a registry of yours.
image:
  repository: sheaf
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

kafka:
  bootstrapServers: kafka:9092
  # The prefix of every topic and group. Releases that share a Kafka cluster each need their own.
  namespace: sheaf
  # A Secret with the key client.properties (TLS, SASL). All of its keys appear as files in
  # /etc/sheaf/kafka, so the properties can name a trust store that lies beside them.
  configSecret: ""

logLevel: warn
logFormat: json

service:
  replicas: 2
  # Fixed when the topics are made. 0: as the topics have, or 8.
  shards: 0
  threads: 1
  standbyReplicas: 1
  directQueues: []
  # A regular expression for the topics that sources may read. Empty: any that Kafka allows.
  sourceTopics: ""
  # The URL of the schema registry for sources. Its login goes in kafka.configSecret.
  schemaRegistry: ""
  # false if the service may not create topics; see sheaf topics plan.
  createTopics: true
  # A Secret with the key token: the bearer token of the HTTP API.
  tokenSecret: sheaf-token
  # true serves the API with no token, to whatever can reach the pods.
  noAuth: false
  # A Secret with the key token: a second bearer token, which can look and change nothing.
  readTokenSecret: ""
  # A change of either Secret needs no restart.
  tls:
    # A Secret with the keys tls.crt and tls.key, as cert-manager makes. Empty: no TLS.
    secret: ""
    # A Secret with the key ca.crt. A client then needs a certificate from it, in place of the token.
    clientCaSecret: ""
  storage:
    size: 10Gi
    # Empty: the cluster's default.
    className: ""
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}
  env: []
  podAnnotations: {}
  serviceAccountName: ""
  nodeSelector: {}
  tolerations: []

# Types' defaults, queues' limits and sources. A Job applies them after each install and upgrade.
config:
  # What `sheaf config apply` takes, as a map or as text. Helm reads an unquoted name such as no or 010
  # as a boolean or a number; it leaves text alone, as from --set-file config.document=sheaf.yaml.
  document: null
  # true removes the entries that the document does not name.
  prune: false
  # true gives a type a new queue, tenant or key even while it has jobs.
  force: false

# One Deployment for each pool, by the pool's name. An entry overrides workerDefaults:
#
#   push:
#     image: my-handlers:1
#     command: [python3, /app/push.py]
#     queues: [push]
workers: {}

workerDefaults:
  # With a command, the pod runs `sheaf work -- COMMAND`, in Sheaf's image or one built from it.
  # With an image and no command, it runs that image's own entry point, such as a Java worker.
  image: ""
  command: []
  # Empty: all queues.
  queues: []
  concurrency: 4
  timeout: 1h
  # How long running jobs get after SIGTERM. The pod's grace period is 20 s more.
  drainSeconds: 25
  # Unless autoscaling is enabled.
  replicas: 1
  # 0 if the image serves no metrics.
  metricsPort: 9464
  # Like kafka.configSecret, which it defaults to. Workers need fewer rights than the service.
  configSecret: ""
  # Needs KEDA, and monitoring.prometheusUrl.
  autoscaling:
    enabled: false
    minReplicas: 0
    maxReplicas: 20
    scaleDownSeconds: 120
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 512Mi}
  env: []
  envFrom: []
  volumes: []
  volumeMounts: []
  podAnnotations: {}
  serviceAccountName: ""
  nodeSelector: {}
  tolerations: []

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alerts: false
  # Put on both, for the selectors of your Prometheus.
  labels: {}
  # The ServiceMonitor's tlsConfig, with service.tls.secret. Empty: trust that Secret's ca.crt,
  # and expect a certificate for SERVICE.NAMESPACE.svc.
  tlsConfig: {}
  # Goes before docs/operations.md in each alert's link: where your copy of Sheaf can be read.
  runbookBase: ""
  # A ConfigMap that Grafana's dashboard sidecar picks up.
  dashboard: false
  # The Prometheus that KEDA asks, and a TriggerAuthentication if it wants a login.
  prometheusUrl: ""
  prometheusAuth:
    name: ""
    modes: bearer

# null leaves a field to the platform, as OpenShift needs for the three ids.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

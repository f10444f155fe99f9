{{- $service := .Values.service }}
{{- $tls := $service.tls }}
{{- $scheme := $tls.secret | empty | ternary "HTTP" "HTTPS" }}
{{- if and $tls.clientCaSecret (not $tls.secret) }}
{{- fail "service.tls.clientCaSecret needs service.tls.secret" }}
{{- end }}
{{- if and $service.noAuth (or $tls.clientCaSecret $service.readTokenSecret) }}
{{- fail "service.noAuth lets anyone do everything, so it goes with neither tls.clientCaSecret nor readTokenSecret" }}
{{- end }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "sheaf.name" . }}
  labels: {{- include "sheaf.labels" . | nindent 4 }}
spec:
  serviceName: {{ include "sheaf.name" . }}-headless
  replicas: {{ $service.replicas }}
  # In order, the first instance would restore every shard before the second could start.
  podManagementPolicy: Parallel
  # In a rolling update, time for shards to move back to an instance before the next one stops.
  minReadySeconds: 60
  selector:
    matchLabels:
      {{- include "sheaf.selector" . | nindent 6 }}
      app.kubernetes.io/component: service
  template:
    metadata:
      labels:
        {{- include "sheaf.labels" . | nindent 8 }}
        app.kubernetes.io/component: service
      {{- with $service.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "sheaf.pod" (list . $service) | nindent 6 }}
      # For the pause before SIGTERM, the HTTP drain, and up to 20 s to commit and leave the group.
      terminationGracePeriodSeconds: 60
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "sheaf.selector" $ | nindent 14 }}
              app.kubernetes.io/component: service
        {{- end }}
      containers:
        - name: sheaf
          image: {{ include "sheaf.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve]
          env:
            {{- include "sheaf.env" (list . .Values.kafka.configSecret) | nindent 12 }}
            - {name: SHEAF_STATE_DIR, value: /var/lib/sheaf}
            - {name: SHEAF_HTTP_HOST, value: 0.0.0.0}
            - {name: SHEAF_SHARDS, value: {{ $service.shards | quote }}}
            - {name: SHEAF_THREADS, value: {{ $service.threads | quote }}}
            - {name: SHEAF_STANDBY_REPLICAS, value: {{ $service.standbyReplicas | quote }}}
            - {name: SHEAF_DIRECT_QUEUES, value: {{ join "," $service.directQueues | quote }}}
            - {name: SHEAF_SOURCE_TOPICS, value: {{ $service.sourceTopics | quote }}}
            - {name: SHEAF_SCHEMA_REGISTRY, value: {{ $service.schemaRegistry | quote }}}
            - {name: SHEAF_NO_CREATE_TOPICS, value: {{ not $service.createTopics | quote }}}
            {{- if $service.noAuth }}
            - {name: SHEAF_HTTP_NO_AUTH, value: "true"}
            {{- else if $tls.clientCaSecret }}
            - {name: SHEAF_HTTP_CLIENT_CA, value: /etc/sheaf/client-ca/ca.crt}
            {{- else }}
            - name: SHEAF_HTTP_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ $service.tokenSecret | quote }}, key: token}
            {{- end }}
            {{- with $service.readTokenSecret }}
            - name: SHEAF_HTTP_READ_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ . | quote }}, key: token}
            {{- end }}
            {{- if $tls.secret }}
            - {name: SHEAF_HTTP_TLS_CERT, value: /etc/sheaf/tls/tls.crt}
            - {name: SHEAF_HTTP_TLS_KEY, value: /etc/sheaf/tls/tls.key}
            {{- end }}
            {{- with $service.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: http, containerPort: 7890}
          # A pod is not ready until this has passed once, so a rolling update stops the next
          # instance only when this one could take its shards over. It allows a day for that.
          startupProbe:
            httpGet: {path: /caught-up, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 17280
          # /health asks nothing of Kafka or of the state, so neither an outage nor a long restore
          # gets an instance killed.
          livenessProbe:
            httpGet: {path: /health, port: http, scheme: {{ $scheme }}}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # A rebalance touches all instances at once, and must not empty the Service.
          readinessProbe:
            httpGet: {path: /ready, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Requests still arrive until every node has heard that the pod is leaving.
            preStop:
              exec:
                command: [sleep, "5"]
          resources: {{- toYaml $service.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: state, mountPath: /var/lib/sheaf}
            {{- include "sheaf.mounts" .Values.kafka.configSecret | nindent 12 }}
            {{- /* Whole directories: Kubernetes never renews a file that is mounted by subPath. */}}
            {{- if $tls.secret }}
            - {name: tls, mountPath: /etc/sheaf/tls, readOnly: true}
            {{- end }}
            {{- if $tls.clientCaSecret }}
            - {name: client-ca, mountPath: /etc/sheaf/client-ca, readOnly: true}
            {{- end }}
      volumes:
        {{- include "sheaf.volumes" .Values.kafka.configSecret | nindent 8 }}
        {{- with $tls.secret }}
        - {name: tls, secret: {secretName: {{ . | quote }}}}
        {{- end }}
        {{- with $tls.clientCaSecret }}
        # Not the authority's own key, which such a Secret often holds too.
        - {name: client-ca, secret: {secretName: {{ . | quote }}, items: [{key: ca.crt, path: ca.crt}]}}
        {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $service.storage.className }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests:
            storage: {{ $service.storage.size | quote }}

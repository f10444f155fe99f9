{{- with .Values.config.document }}
{{- $name := printf "%s-config" (include "sheaf.name" $) }}
{{- $secret := $.Values.kafka.configSecret }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels: {{- include "sheaf.labels" $ | nindent 4 }}
data:
  sheaf.yaml: {{ kindIs "string" . | ternary . (toPrettyJson .) | toJson }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  labels: {{- include "sheaf.labels" $ | nindent 4 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    # The last Job stays, so that its log shows the difference or the mistake.
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  # It fails until a new service has made the topic. These tries end within Helm's five minutes.
  backoffLimit: 4
  template:
    metadata:
      labels:
        {{- include "sheaf.labels" $ | nindent 8 }}
        app.kubernetes.io/component: config
    spec:
      {{- include "sheaf.pod" (list $ $.Values.service) | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: apply
          image: {{ include "sheaf.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [config, apply, /etc/sheaf/config/sheaf.yaml]
          env:
            {{- include "sheaf.env" (list $ $secret) | nindent 12 }}
            - {name: SHEAF_PRUNE, value: {{ $.Values.config.prune | quote }}}
            - {name: SHEAF_FORCE, value: {{ $.Values.config.force | quote }}}
            {{- with $.Values.service.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          resources: {{- toYaml $.Values.workerDefaults.resources | nindent 12 }}
          securityContext: {{- toYaml $.Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: config, mountPath: /etc/sheaf/config, readOnly: true}
            {{- include "sheaf.mounts" $secret | nindent 12 }}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        {{- include "sheaf.volumes" $secret | nindent 8 }}
{{- end }}

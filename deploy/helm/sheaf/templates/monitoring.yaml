{{- $name := include "sheaf.name" . }}
{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (include "sheaf.labels" . | fromYaml) $monitoring.labels }}
{{- if $monitoring.serviceMonitor }}
{{- range $component, $job := dict "service" $name "worker" (printf "%s-workers" $name) }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $job }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "sheaf.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
  endpoints:
    - port: {{ eq $component "service" | ternary "http" "metrics" }}
      interval: 15s
      {{- if and (eq $component "service") $.Values.service.tls.secret }}
      scheme: https
      tlsConfig:
        {{- if $monitoring.tlsConfig }}
        {{- toYaml $monitoring.tlsConfig | nindent 8 }}
        {{- else }}
        serverName: {{ $name }}.{{ $.Release.Namespace }}.svc
        ca: {secret: {name: {{ $.Values.service.tls.secret | quote }}, key: ca.crt}}
        {{- end }}
      {{- end }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ $job }}}
        - {action: replace, targetLabel: instance, sourceLabels: [__meta_kubernetes_pod_name]}
{{- end }}
{{- end }}
{{- if $monitoring.alerts }}
{{- $alerts := .Files.Get "files/alerts.yml" | replace "job=\"sheaf\"" (include "sheaf.matchers" .) | fromYaml }}
{{- range $alerts.groups }}
{{- range .rules }}
{{- $_ := set .labels "namespace" $.Release.Namespace }}
{{- $_ = set .labels "job" $name }}
{{- $_ = set .annotations "runbook_url" (print $monitoring.runbookBase .annotations.runbook_url) }}
{{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{- toYaml $labels | nindent 4 }}
spec: {{- toYaml $alerts | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels:
    {{- include "sheaf.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  sheaf.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}

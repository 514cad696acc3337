{{- if .Values.keda.enabled }}
{{- range $name, $service := include "rehearse.services" . | fromYaml }}
{{- if $service.slots }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "rehearse.metadata" (list $ $name) | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ $.Release.Name }}-{{ $name }}}
  # Never none: the workers themselves read Kafka, and report the backlog.
  minReplicaCount: {{ $service.replicas }}
  maxReplicaCount: {{ max $service.replicas $service.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # A run that outlasts its worker's drain is played, and paid for, again.
        scaleDown:
          stabilizationWindowSeconds: 600
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: {{ required "KEDA reads the backlog from Prometheus: set keda.prometheusUrl." $.Values.keda.prometheusUrl | quote }}
        # Every replica reports the whole backlog.
        query: max(rehearse_jobs_backlog{queue="{{ $name }}",namespace="{{ $.Release.Namespace }}",pod=~"{{ $.Release.Name }}-{{ $name }}-.+"})
        threshold: {{ div (mul $service.slots $service.scaleAtPercent) 100 | max 1 | quote }}
        # A missing metric is an error, and not an empty queue.
        ignoreNullValues: "false"
        {{- with $.Values.keda.authModes }}
        authModes: {{ quote . }}
        {{- end }}
      {{- with $.Values.keda.authenticationRef }}
      authenticationRef: {name: {{ quote . }}}
      {{- end }}
{{- end }}
{{- end }}
{{- end }}

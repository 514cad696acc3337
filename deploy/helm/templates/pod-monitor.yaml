{{- if .Values.metrics.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "rehearse.metadata" (list $ "metrics") | nindent 2 }}
    {{- with .Values.metrics.podMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "rehearse.labels" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /q/metrics
      interval: 15s
      # The alert rules look for jobs whose names start so.
      relabelings:
        - {sourceLabels: [__meta_kubernetes_pod_container_name], targetLabel: job, replacement: rehearse-$1}
{{- end }}

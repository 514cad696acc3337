{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- if and .Values.ingress.enabled (not $policy.ingressNamespaces) }}
{{- fail "Name your ingress controller's namespace in networkPolicy.ingressNamespaces, or it cannot reach the services." }}
{{- end }}
{{- if and (or .Values.keda.enabled .Values.metrics.podMonitor.enabled) (not $policy.monitoringNamespaces) }}
{{- fail "Name Prometheus's namespace in networkPolicy.monitoringNamespaces, or it cannot read the metrics." }}
{{- end }}
{{- $storePorts := list (int .Values.database.port) }}
{{- range .Values.kafka.servers }}
{{- $storePorts = splitList ":" . | last | int | append $storePorts | uniq }}
{{- end }}
{{- $all := keys .Values.services | sortAlpha }}
{{- /* Everyone asks the scheduler, and simulation passes a call on to the worker that holds its run. */}}
{{- $callers := dict "scheduler" $all "simulation" (list "simulation") "sandbox" (list "simulation") }}
{{- range $name, $service := include "rehearse.services" . | fromYaml }}
{{- $sandbox := eq $name "sandbox" }}
{{- $namespaces := concat $policy.monitoringNamespaces (ternary list $policy.ingressNamespaces $sandbox) }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rehearse.metadata" (list $ $name) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rehearse.selector" (list $ $name) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- if or $namespaces (get $callers $name) }}
  ingress:
    - ports: [{port: 8080}]
      from:
        {{- range $namespaces }}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote . }}}
        {{- end }}
        {{- range get $callers $name | default list }}
        - podSelector:
            matchLabels:
              {{- include "rehearse.selector" (list $ .) | nindent 14 }}
        {{- end }}
  {{- end }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 8080}]
      to:
        - podSelector:
            matchLabels:
              {{- include "rehearse.labels" $ | nindent 14 }}
    - ports:
        {{- range $storePorts }}
        - port: {{ . }}
        {{- end }}
      {{- with $policy.stores }}
      to: {{ toJson . }}
      {{- end }}
    - ports: [{port: 443}]
      to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
    {{- with ternary $policy.sandboxEgress $policy.extraEgress $sandbox }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}

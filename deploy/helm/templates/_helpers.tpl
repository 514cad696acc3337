{{/* The services that are on, as YAML. */}}
{{- define "rehearse.services" -}}
{{ toYaml (ternary .Values.services (omit .Values.services "sandbox") .Values.services.sandbox.enabled) }}
{{- end }}

{{/* Labels of every pod of the release. */}}
{{- define "rehearse.labels" -}}
app.kubernetes.io/name: rehearse
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* This and the next take (list $ NAME). */}}
{{- define "rehearse.selector" -}}
{{ include "rehearse.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "rehearse.metadata" -}}
name: {{ (first .).Release.Name }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "rehearse.selector" . | nindent 2 }}
{{- end }}

{{/* The stores' authorities that were given, as YAML. Each is mounted in /certificates/STORE. */}}
{{- define "rehearse.authorities" -}}
{{- range $store := list "database" "kafka" }}
{{- $ca := (get $.Values $store).ca }}
{{- if $ca.secret }}
{{ $store }}: {{ toJson $ca }}
{{- end }}
{{- end }}
{{- end }}

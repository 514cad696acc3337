{{/* Takes (list VARIABLE SECRET KEY), and "optional" after them if it may be missing. */}}
{{- define "rehearse.secret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }}, optional: {{ eq (len .) 4 }}}
{{- end }}

{{- define "rehearse.database" -}}
{{- $trust := "" }}
{{- if .ca.secret }}
{{- $trust = "&sslrootcert=/certificates/database/ca.crt" }}
{{- else if hasPrefix "verify" .sslMode }}
{{- $trust = "&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory" }}
{{- end }}
- name: QUARKUS_DATASOURCE_JDBC_URL
  value: "jdbc:postgresql://{{ .host }}:{{ .port }}/{{ .name }}?sslmode={{ .sslMode }}{{ $trust }}"
- {name: QUARKUS_DATASOURCE_USERNAME, value: {{ quote .user }}}
{{ include "rehearse.secret" (list "QUARKUS_DATASOURCE_PASSWORD" .password.secret .password.key) }}
{{- end }}

{{- define "rehearse.kafka" -}}
- {name: KAFKA_BOOTSTRAP_SERVERS, value: {{ join "," .servers | quote }}}
- {name: KAFKA_SECURITY_PROTOCOL, value: {{ .protocol }}}
{{- if hasPrefix "SASL" .protocol }}
- {name: KAFKA_SASL_MECHANISM, value: {{ .mechanism }}}
{{ include "rehearse.secret" (list "BROKER_PASSWORD" .password.secret .password.key) }}
- name: KAFKA_SASL_JAAS_CONFIG
  value: >-
    org.apache.kafka.common.security.{{ eq .mechanism "PLAIN" | ternary "plain.Plain" "scram.Scram" }}LoginModule
    required username={{ quote .user }} password="$(BROKER_PASSWORD)";
{{- end }}
{{- if .ca.secret }}
- {name: KAFKA_SSL_TRUSTSTORE_TYPE, value: PEM}
- {name: KAFKA_SSL_TRUSTSTORE_LOCATION, value: /certificates/kafka/ca.crt}
{{- end }}
{{- end }}

{{/* A service's variables. Each gets only the keys that it reads. Takes (list $ NAME). */}}
{{- define "rehearse.environment" -}}
{{- $name := last . }}
{{- $values := (first .).Values }}
{{- $service := get $values.services $name }}
{{- $keys := $values.keysSecret }}
{{- include "rehearse.database" $values.database }}
{{ include "rehearse.kafka" $values.kafka }}
{{ include "rehearse.secret" (list "REHEARSE_SERVICE_KEY" $keys "service-key") }}
- {name: REHEARSE_PUBLIC_URL, value: {{ trimSuffix "/" $values.publicUrl | quote }}}
- {name: REHEARSE_DRAIN, value: {{ int $values.drainSeconds }}s}
{{- with $values.allowedHosts }}
- {name: REHEARSE_ALLOWED_HOSTS, value: {{ join "," . | quote }}}
{{- end }}
{{- with $service.javaOptions }}
- {name: JDK_JAVA_OPTIONS, value: {{ quote . }}}
{{- end }}

{{- if eq $name "scheduler" }}
{{ include "rehearse.secret" (list "REHEARSE_ADMIN_KEY" $keys "admin-key") }}
{{ include "rehearse.secret" (list "REHEARSE_SHARED_CONNECTIONS" $keys "shared-connections" "optional") }}
{{- else }}
- {name: REHEARSE_SCHEDULER_URL, value: "http://{{ (first .).Release.Name }}-scheduler:8080"}
{{- end }}

{{- if has $name (list "scheduler" "results") }}
{{ include "rehearse.secret" (list "REHEARSE_ENCRYPTION_KEY" $keys "encryption-key") }}
{{ include "rehearse.secret" (list "REHEARSE_OLD_ENCRYPTION_KEYS" $keys "old-encryption-keys" "optional") }}
{{- end }}

{{- if eq $name "results" }}
{{ include "rehearse.secret" (list "REHEARSE_OIDC_CLIENT_SECRET" $keys "oidc-client-secret" "optional") }}
{{- end }}

{{- if has $name (list "simulation" "sandbox") }}
- name: POD_IP
  valueFrom:
    fieldRef: {fieldPath: status.podIP}
- {name: REHEARSE_WORKER_URL, value: "http://$(POD_IP):8080"}
{{- end }}

{{- if eq $name "sandbox" }}
- {name: REHEARSE_SLOTS, value: "0"}
- {name: REHEARSE_SANDBOX_SLOTS, value: {{ int $service.slots | quote }}}
- {name: REHEARSE_SANDBOX_MAX_MB, value: {{ int $service.maxMb | quote }}}
- {name: REHEARSE_SANDBOX_SETUP_NETWORK, value: {{ quote $service.setupNetwork }}}
{{- else if $service.slots }}
- {name: REHEARSE_SLOTS, value: {{ int $service.slots | quote }}}
{{- end }}

{{- with concat $values.extraEnv ($service.extraEnv | default list) }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- $authorities := include "rehearse.authorities" . | fromYaml }}
{{- range $name, $service := include "rehearse.services" . | fromYaml }}
{{- $this := list $ $name }}
{{- $sandbox := eq $name "sandbox" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rehearse.metadata" $this | nindent 2 }}
spec:
  {{- if not (and $.Values.keda.enabled $service.slots) }}
  replicas: {{ $service.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "rehearse.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "rehearse.selector" $this | nindent 8 }}
      {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080" "prometheus.io/path" "/q/metrics" }}
      annotations: {{ merge dict ($service.podAnnotations | default dict) (ternary $scrape dict $.Values.metrics.annotations) | toJson }}
    spec:
      automountServiceAccountToken: false
      # Their variables would begin with REHEARSE_ or KAFKA_, and be read as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds 30 }}
      {{- with pick $service "nodeSelector" "tolerations" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "rehearse.selector" $this | nindent 14 }}
      {{- if $sandbox }}
      # Kubernetes unmasks /proc only in a user namespace.
      hostUsers: false
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
      containers:
        - name: {{ $name }}
          image: "{{ $.Values.image.repository }}/{{ $name }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          ports:
            - {name: http, containerPort: 8080}
          env:
            {{- include "rehearse.environment" $this | trim | nindent 12 }}
          resources: {{ toJson $service.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            {{- if $sandbox }}
            # Bubblewrap makes user namespaces, and mounts a /proc of its own.
            procMount: Unmasked
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            {{- else }}
            seccompProfile: {type: RuntimeDefault}
            {{- end }}
          # The port opens after the migrations, which may take minutes.
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Until the ingress has stopped sending requests here.
            preStop:
              sleep: {seconds: 5}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $sandbox }}
            - {name: sandboxes, mountPath: /sandboxes}
            {{- end }}
            {{- range $store, $ca := $authorities }}
            - {name: {{ $store }}-ca, mountPath: /certificates/{{ $store }}, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 4Gi}}
        {{- if $sandbox }}
        - {name: sandboxes, emptyDir: {sizeLimit: {{ $service.templatesSize }}}}
        {{- end }}
        {{- range $store, $ca := $authorities }}
        - name: {{ $store }}-ca
          secret:
            secretName: {{ quote $ca.secret }}
            items: [{key: {{ quote $ca.key }}, path: ca.crt}]
        {{- end }}
{{- end }}

{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.publicUrl).hostname }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "rehearse.metadata" (list $ "ingress") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls: [{hosts: [{{ quote $host }}], secretName: {{ quote . }}}]
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- range .Files.Lines "routes.conf" }}
          {{- if hasPrefix "/" . }}
          {{- $route := trimSuffix ";" . | splitList " " }}
          - path: {{ first $route }}
            pathType: {{ eq (first $route) "/" | ternary "Exact" "Prefix" }}
            backend:
              service: {name: {{ $.Release.Name }}-{{ last $route }}, port: {name: http}}
          {{- end }}
          {{- end }}
{{- end }}

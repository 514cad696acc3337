{{- /* Sandbox workers are called only at their own addresses. */}}
{{- range $name, $service := omit .Values.services "sandbox" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rehearse.metadata" (list $ $name) | nindent 2 }}
spec:
  selector:
    {{- include "rehearse.selector" (list $ $name) | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}

publicUrl: https://rehearse.example.com
image: {repository: registry.example.com/rehearse, tag: 0.1.0}
allowedHosts: [api.openai.com, api.anthropic.com]

database:
  host: postgres.example.com
  ca: {secret: rehearse, key: database-ca}
kafka:
  servers: ["kafka.example.com:9093"]
  ca: {secret: rehearse, key: kafka-ca}

ingress:
  className: nginx
  tlsSecret: rehearse-tls
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 65m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "1860"

networkPolicy:
  ingressNamespaces: [ingress-nginx]
  monitoringNamespaces: [monitoring]

# These need the Prometheus operator and KEDA.
metrics:
  annotations: false
  podMonitor: {enabled: true, labels: {release: prometheus}}
keda: {enabled: true, prometheusUrl: "http://prometheus-operated.monitoring:9090"}

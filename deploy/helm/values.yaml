# Required. The address that people and deployed agents use. The ingress takes its host.
publicUrl: ""

# The images are REPOSITORY/SERVICE:TAG.
image:
  repository: ""
  tag: ""            # the chart's appVersion, if empty
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret of yours with service-key, admin-key and encryption-key, each of 32 random characters or more.
# It may also hold old-encryption-keys, shared-connections and oidc-client-secret.
keysSecret: rehearse

database:
  host: ""
  port: 5432
  name: rehearse
  user: rehearse
  password: {secret: rehearse, key: database-password}
  sslMode: verify-full
  ca: {secret: "", key: ca.crt}    # PEM. Without one, Java's public authorities are trusted.

kafka:
  servers: []                      # host:port
  protocol: SASL_SSL
  mechanism: SCRAM-SHA-512
  user: rehearse
  password: {secret: rehearse, key: kafka-password}
  ca: {secret: "", key: ca.crt}

# What connections may call: names of public hosts, and ranges for internal ones.
allowedHosts: []

# How long a stopping worker lets its runs go on. Pods get 30 seconds more.
drainSeconds: 20

# Further variables for every service, as in a pod's spec. A service may have its own extraEnv too.
extraEnv: []

# A service also takes nodeSelector, tolerations, affinity and podAnnotations.
# The heap is 65% of the memory limit, unless javaOptions says otherwise.
services:
  scheduler:
    replicas: 2
    resources: {requests: {cpu: 250m, memory: 1536Mi}, limits: {memory: 1536Mi}}
  results:
    replicas: 2
    resources: {requests: {cpu: 500m, memory: 1536Mi}, limits: {memory: 1536Mi}}
  gpu-queue:
    replicas: 1
    resources: {requests: {cpu: 250m, memory: 1536Mi}, limits: {memory: 1536Mi}}
  # With KEDA, a worker's replicas are its minimum, and there is one for each scaleAtPercent of slots in the backlog.
  simulation:
    replicas: 2
    maxReplicas: 8
    slots: 10000
    scaleAtPercent: 50
    resources: {requests: {cpu: "1", memory: 2560Mi}, limits: {memory: 2560Mi}}
  judge:
    replicas: 2
    maxReplicas: 8
    slots: 10000
    scaleAtPercent: 50
    resources: {requests: {cpu: "1", memory: 2560Mi}, limits: {memory: 2560Mi}}
  # Workers for coding agents. Their memory must hold 2Gi for Java, and maxMb for each slot and a tenth more, rounded up.
  sandbox:
    enabled: false
    replicas: 1
    maxReplicas: 8
    slots: 2
    scaleAtPercent: 100
    maxMb: 3072
    setupNetwork: false
    templatesSize: 20Gi
    resources: {requests: {cpu: "2", memory: 11Gi}, limits: {memory: 11Gi}}

ingress:
  enabled: true
  className: ""
  tlsSecret: ""
  # Have your controller allow bodies of 65 MB, and answers that take 31 minutes.
  annotations: {}

networkPolicy:
  enabled: true
  ingressNamespaces: []       # where the ingress controller runs
  monitoringNamespaces: []    # where Prometheus runs
  # Peers that hold Kafka and PostgreSQL. If empty, their ports are open at any address.
  stores: []
  # Egress rules beyond DNS, the stores and HTTPS to public addresses: for internal agents, models and collectors.
  extraEgress: []
  # What sandbox workers get in place of extraEgress. Suites' set-up commands can reach all of it.
  sandboxEgress: []

metrics:
  annotations: true           # prometheus.io/scrape on each pod
  podMonitor: {enabled: false, labels: {}}

keda:
  enabled: false
  prometheusUrl: ""
  authenticationRef: ""       # a TriggerAuthentication, with authModes such as bearer
  authModes: ""

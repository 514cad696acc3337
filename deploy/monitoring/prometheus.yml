# Scrapes `rehearse up`. For separate services, list each replica, under any job whose name starts with "rehearse".
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: rehearse
    metrics_path: /q/metrics
    static_configs:
      - targets: ["127.0.0.1:8080"]

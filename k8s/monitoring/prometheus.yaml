# A job for Prometheus's configuration. /metrics needs the admin key, so mount that in Prometheus's pod.
scrape_configs:
  - job_name: hookline
    scrape_interval: 15s
    authorization:
      credentials_file: /etc/prometheus/secrets/hookline/HOOKLINE_ADMIN_KEY
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: [hookline]
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_name, __meta_kubernetes_pod_container_port_name]
        regex: hookline;http
        action: keep
      - source_labels: [__meta_kubernetes_namespace]
        target_label: namespace
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: pod

# For `promtool test rules`.
rule_files: [../../k8s/monitoring/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: hookline_hooks_down, values: 0 0 1x28 0x9 }
      - { series: hookline_oldest_pending_delivery_age_seconds, values: 0+60x30 0x9 }
      - { series: hookline_oldest_due_delivery_age_seconds, values: 0x40 }
      - { series: hookline_database_up, values: 1x40 }
      - { series: hookline_queue_up, values: 1x22 0x2 1x14 }
    promql_expr_test:
      - { eval_time: 1m, expr: ALERTS, exp_samples: [] }
      - eval_time: 2m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="HooklineHookDown"}', value: 1 }
      - eval_time: 25m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="HooklineHookDown"}', value: 1 }
          - { labels: '{alertname="HooklineDeliveriesLate"}', value: 1 }
      - { eval_time: 35m, expr: ALERTS, exp_samples: [] }
  - interval: 1m
    input_series:
      - { series: hookline_oldest_due_delivery_age_seconds, values: 0+60x10 }
      - { series: hookline_database_up, values: 0x10 }
      - { series: hookline_queue_up, values: 0x10 }
    promql_expr_test:
      - eval_time: 10m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="HooklineWorkersBehind"}', value: 1 }
          - { labels: '{alertname="HooklineDatabaseDown"}', value: 1 }
          - { labels: '{alertname="HooklineQueueDown"}', value: 1 }
  - interval: 1m
    input_series:
      - { series: hookline_database_up, values: 1x30 }
      - { series: 'hookline_database_errors_total{cause="disk_full"}', values: 0 0 1x28 }
      - { series: 'hookline_database_errors_total{cause="login_refused"}', values: 0+1x30 }
      - { series: 'hookline_database_errors_total{cause="not_answering"}', values: 0+1x30 }
    promql_expr_test:
      - eval_time: 2m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="HooklineDatabaseDiskFull"}', value: 1 }
      - eval_time: 20m
        expr: count by (alertname, cause) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="HooklineDatabaseRefuses",cause="login_refused"}', value: 1 }

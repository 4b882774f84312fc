# Alert rules for Prometheus. Name this file in its `rule_files`.
groups:
  - name: hookline
    rules:
      - alert: HooklineHookDown
        expr: max(hookline_hooks_down) > 0
        labels: { severity: warning }
        annotations:
          summary: Every call to a hook or channel fails. Its tenant's hookline.hook.down notice names it.
      - alert: HooklineDeliveriesLate
        expr: max(hookline_oldest_pending_delivery_age_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A delivery has been owed for more than 15 minutes.
      - alert: HooklineWorkersBehind
        expr: max(hookline_oldest_due_delivery_age_seconds) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Deliveries that could be sent wait for a worker, or for their hook's concurrency or rate limit.
      - alert: HooklineQueueDown
        expr: min(hookline_queue_up) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A process cannot use the queue, so work starts late. Its log and hookline doctor give the cause.
      - alert: HooklineDatabaseDown
        expr: min(hookline_database_up) == 0 or absent(hookline_database_up)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A process cannot use the database, or no process can be scraped. Its /readyz gives the cause.
      - alert: HooklineDatabaseDiskFull
        expr: sum(increase(hookline_database_errors_total{cause="disk_full"}[5m])) > 0
        labels: { severity: critical }
        annotations:
          summary: The database's disk is full, so events are refused. Make room; nothing needs a restart.
      - alert: HooklineDatabaseRefuses
        expr: sum by (cause) (increase(hookline_database_errors_total{cause!~"disk_full|not_answering"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The database keeps refusing connections or statements, for the reason in the label cause.

# Rules for prometheus-adapter, which hands these metrics to the autoscalers. In its Helm chart: rules.external.
externalRules:
  # Every process reports the same age, which it reads from the database.
  - seriesQuery: hookline_oldest_due_delivery_age_seconds{namespace!=""}
    metricsQuery: max(<<.Series>>{<<.LabelMatchers>>})
    resources:
      overrides:
        namespace: { resource: namespace }
  - seriesQuery: hookline_runs_in_flight{namespace!=""}
    metricsQuery: sum(<<.Series>>{<<.LabelMatchers>>})
    resources:
      overrides:
        namespace: { resource: namespace }

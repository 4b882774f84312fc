# The external metrics come from k8s/monitoring. A process uses about one core at most, hence the CPU target.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hookline-api
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: hookline-api
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: AverageValue
          averageValue: 700m
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hookline-hook-worker
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: hookline-hook-worker
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: AverageValue
          averageValue: 700m
    # Not the count of pending deliveries, which a dead endpoint's retries raise with no work to do.
    - type: External
      external:
        metric:
          name: hookline_oldest_due_delivery_age_seconds
        target:
          type: Value
          value: '10'
  behavior:
    # The age falls only some time after workers are added.
    scaleUp:
      policies:
        - type: Pods
          value: 2
          periodSeconds: 60
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hookline-agent-worker
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: hookline-agent-worker
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: AverageValue
          averageValue: 700m
    # Half of HOOKLINE_RUN_SLOTS.
    - type: External
      external:
        metric:
          name: hookline_runs_in_flight
        target:
          type: AverageValue
          averageValue: '200'

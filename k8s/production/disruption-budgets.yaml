apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookline-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hookline
      app.kubernetes.io/component: api
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookline-hook-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hookline
      app.kubernetes.io/component: hook-worker
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hookline-agent-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hookline
      app.kubernetes.io/component: agent-worker

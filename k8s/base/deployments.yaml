# What the three have in common is in every-pod.yaml and every-deployment.yaml. None sets replicas, so that applying
# them does not undo an autoscaler's work.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookline-api
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: api
  template:
    metadata:
      labels:
        app.kubernetes.io/component: api
    spec:
      containers:
        - name: hookline
          args: [start, api]
          lifecycle:
            # It stops listening as soon as it is signalled, so the ingress must drop it first.
            preStop:
              sleep:
                seconds: 10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookline-hook-worker
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: hook-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: hook-worker
    spec:
      containers:
        - name: hookline
          args: [start, hook-worker]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hookline-agent-worker
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: agent-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: agent-worker
    spec:
      containers:
        - name: hookline
          args: [start, agent-worker]

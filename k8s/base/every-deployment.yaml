apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    spec:
      # The api's preStop, twice HOOKLINE_STOP_GRACE_MS, and 10 s.
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: hookline
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: hookline
          ports:
            - name: http
              containerPort: 4665
          # A process listens only once the database is migrated; this allows ten minutes.
          startupProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3

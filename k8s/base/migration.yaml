# Services also migrate as they start, taking turns with this. The job gives a migration a log of its own, and no probe
# to cut it short.
apiVersion: batch/v1
kind: Job
metadata:
  name: hookline-migrate
spec:
  backoffLimit: 3
  # A job cannot be changed, so it must be gone before the next release is applied.
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels:
        app.kubernetes.io/component: migrate
    spec:
      restartPolicy: Never
      containers:
        - name: hookline
          args: [migrate]

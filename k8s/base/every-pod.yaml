apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # They would add variables named HOOKLINE_…, which are not settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: hookline
          # A name that no registry answers to, until an overlay replaces it.
          image: registry.invalid/hookline:0.1.0
          envFrom:
            - configMapRef:
                name: hookline-settings
            # You make this one: see docs/deploy.md.
            - secretRef:
                name: hookline-secrets
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            # A process that draws cards peaks near 460 MB, and its traffic comes on top. A CPU limit would only
            # add delay to blocking hooks.
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi

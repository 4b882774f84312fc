apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hookline
labels:
  - pairs:
      app.kubernetes.io/name: hookline
    includeSelectors: true
resources:
  - namespace.yaml
  - deployments.yaml
  - migration.yaml
  - service.yaml
configMapGenerator:
  # Any variable of docs/settings.md. A change gives the map a new name, which restarts the pods.
  - name: hookline-settings
    literals:
      - HOOKLINE_LOG_LEVEL=info
patches:
  - path: every-pod.yaml
    target:
      kind: Deployment|Job
  - path: every-deployment.yaml
    target:
      kind: Deployment

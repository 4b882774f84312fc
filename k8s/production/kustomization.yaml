apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hookline
resources:
  - ../base
  - autoscalers.yaml
  - disruption-budgets.yaml
  - ingress.yaml
  - network-policies.yaml
images:
  - name: registry.invalid/hookline
    newName: registry.example.com/hookline
    newTag: 0.1.0
configMapGenerator:
  - name: hookline-settings
    behavior: merge
    literals:
      - HOOKLINE_ALLOW_NETWORKS=none
